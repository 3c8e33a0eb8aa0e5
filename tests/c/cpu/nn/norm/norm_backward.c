/* The fused gradients of layer_norm, rms_norm, group_norm and batch_norm. */
#include "support/test.h"

typedef enum layer { LAYER, RMS, GROUP, BATCH, EVALUATION, LAYER_COUNT } layer;

typedef struct problem {
    layer kind;
    c10l_tensor *grad;
    c10l_tensor *x;
    c10l_tensor *weight;
    c10l_tensor *mean;
    c10l_tensor *rstd;
} problem;

enum { GROUPS = 3 };

/* The kernels are defined for any statistics, so these are random too. */
static problem problem_of(layer kind, c10l_tensor *grad, c10l_tensor *x) {
    const c10l_dtype dtype = c10l_tensor_dtype(x);
    const c10l_dtype wide = dtype == C10L_FLOAT64 ? dtype : C10L_FLOAT32;
    const int64_t channels = c10l_size(x, 1);
    const int64_t sizes[] = {kind >= BATCH ? channels : c10l_size(x, 0),
                             kind == GROUP ? GROUPS : 1};
    const int64_t ndim = kind >= BATCH ? 1 : 2;
    c10l_tensor *weight = random_tensor(dtype, &channels, 1);
    c10l_tensor *mean = kind == RMS ? C10L_NONE : random_tensor(wide, sizes, ndim);
    return (problem){kind, grad, x, weight, mean, random_tensor(wide, sizes, ndim)};
}

static problem random_problem(layer kind, c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    c10l_tensor *grad = random_tensor(dtype, sizes, ndim);
    return problem_of(kind, grad, random_tensor(dtype, sizes, ndim));
}

/* All three gradients, end to end. */
static c10l_tensor *gradients(void *context) {
    const problem *p = context;
    const int64_t channels = c10l_size(p->x, 1);
    c10l_tensor *results[3];
    c10l_status status;
    if (p->kind <= RMS)
        status = c10l_native_layer_norm_backward(p->grad, p->x, &channels, 1, p->mean, p->rstd,
                                                 p->weight, true, true, &results[0], &results[1],
                                                 &results[2]);
    else if (p->kind == GROUP)
        status = c10l_native_group_norm_backward(p->grad, p->x, GROUPS, p->mean, p->rstd, p->weight,
                                                 true, true, &results[0], &results[1], &results[2]);
    else
        status = c10l_native_batch_norm_backward(p->grad, p->x, p->mean, p->rstd, p->weight,
                                                 p->kind == BATCH, true, true, &results[0],
                                                 &results[1], &results[2]);
    if (status != C10L_OK)
        return NULL;
    c10l_tensor *flat = c10l_flatten(results[0]);
    c10l_tensor *joined = c10l_cat(TENSORS(flat, results[1], results[2]), 0);
    c10l_release(flat);
    for (int i = 0; i < COUNT_OF(results); i++)
        c10l_release(results[i]);
    return joined;
}

static const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT64, C10L_FLOAT16, C10L_BFLOAT16};

TEST(row_gradients_have_the_same_bits_everywhere) {
    const int64_t shapes[][2] = {{1501, 45}, {35, 1043}, {2, 65541}};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int s = 0; s < COUNT_OF(shapes); s++) {
            problem p = random_problem((d + s) % 2 ? RMS : LAYER, dtypes[d], shapes[s], 2);
            CHECK_SAME_BITS_EVERYWHERE(gradients, &p);
        }
    }
}

TEST(channel_gradients_have_the_same_bits_everywhere) {
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (layer kind = GROUP; kind < LAYER_COUNT; kind++) {
            problem runs = random_problem(kind, dtypes[d], INTS(4, 9, 1043));
            CHECK_SAME_BITS_EVERYWHERE(gradients, &runs);
            c10l_tensor *pixels = random_tensor(dtypes[d], INTS(2, 43, 49, 9));
            problem columns = problem_of(kind, random_tensor(dtypes[d], INTS(2, 9, 43, 49)),
                                         MADE(c10l_permute(pixels, INTS(0, 3, 1, 2))));
            CHECK_SAME_BITS_EVERYWHERE(gradients, &columns);
        }
    }
}

TEST(norm_gradients_survive_allocation_failures) {
    for (layer kind = LAYER; kind < LAYER_COUNT; kind++) {
        c10l_tensor *grad = MADE(c10l_expand(random_tensor(C10L_FLOAT16, INTS(1)), INTS(5, 6)));
        problem p = problem_of(kind, grad, MADE(c10l_t(random_tensor(C10L_FLOAT16, INTS(6, 5)))));
        CHECK_SURVIVES_ALLOCATION_FAILURES(gradients, &p);
    }
}

TEST(norm_gradients_refuse_bad_arguments) {
    for (layer kind = LAYER; kind < LAYER_COUNT; kind++) {
        const problem good = random_problem(kind, C10L_FLOAT32, INTS(4, 6));
        problem p = good;
        c10l_tensor **const places[] = {&p.grad, &p.mean, &p.rstd, &p.weight};
        const char *const names[] = {"grad", "mean", "rstd", "weight"};
        for (int i = 0; i < COUNT_OF(places); i++, p = good) {
            *places[i] = random_tensor(C10L_FLOAT32, INTS(5));
            CHECK_ERROR(!gradients(&p), C10L_ERROR_RUNTIME, names[i]);
        }
        p.rstd = MADE(c10l_to(good.rstd, C10L_FLOAT64));
        CHECK_ERROR(!gradients(&p), C10L_ERROR_RUNTIME, "expected rstd to be float32");
    }
    problem uneven = random_problem(GROUP, C10L_FLOAT32, INTS(4, 7));
    CHECK_ERROR(!gradients(&uneven), C10L_ERROR_RUNTIME, "equal groups");
}
