/* The fused gradients of the losses. */
#include "support/test.h"

typedef struct problem {
    c10l_tensor *grad;
    c10l_tensor *x;
    c10l_tensor *indices;
    c10l_tensor *factors;
    c10l_tensor *weight;
    c10l_tensor *total;
    c10l_tensor *logsumexp;
    c10l_tensor *residual;
} problem;

enum { IGNORED = 1 };

static c10l_tensor *index_gradient(void *context) {
    const problem *p = context;
    return c10l_native_cross_entropy_backward(p->grad, p->x, p->indices, p->weight, IGNORED, 0.25,
                                              p->logsumexp, p->residual);
}

static c10l_tensor *soft_gradient(void *context) {
    const problem *p = context;
    return c10l_native_soft_cross_entropy_backward(p->grad, p->x, p->factors, p->total,
                                                   p->logsumexp, p->residual);
}

static c10l_tensor *squared_error_gradient(void *context) {
    const problem *p = context;
    return c10l_native_mse_loss_backward(p->x, p->x, p->factors);
}

/* The kernels are defined for any saved values, so these are random too. */
static problem problem_of(c10l_dtype dtype, int64_t samples, int64_t classes, int64_t inner) {
    const c10l_dtype wide = dtype == C10L_FLOAT64 ? dtype : C10L_FLOAT32;
    problem p;
    p.x = random_tensor(dtype, INTS(samples, classes, inner));
    p.factors = random_tensor(dtype, INTS(samples, classes, inner));
    p.weight = random_tensor(dtype, &classes, 1);
    p.indices = MADE(
        c10l_remainder_scalar(random_tensor(C10L_INT64, INTS(samples, inner)), C10L_INT(classes)));
    c10l_tensor **const per_line[] = {&p.grad, &p.total, &p.logsumexp, &p.residual};
    for (int i = 0; i < COUNT_OF(per_line); i++)
        *per_line[i] = random_tensor(wide, INTS(samples, inner));
    return p;
}

TEST(loss_gradients_have_the_same_bits_everywhere) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT64, C10L_FLOAT16, C10L_BFLOAT16};
    const int64_t shapes[][3] = {{19, 1043, 1}, {901, 5, 1}, {3, 7, 301}};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int s = 0; s < COUNT_OF(shapes); s++) {
            problem p = problem_of(dtypes[d], shapes[s][0], shapes[s][1], shapes[s][2]);
            CHECK_SAME_BITS_EVERYWHERE(index_gradient, &p);
            CHECK_SAME_BITS_EVERYWHERE(soft_gradient, &p);
            CHECK_SAME_BITS_EVERYWHERE(squared_error_gradient, &p);
        }
    }
}

TEST(loss_gradients_survive_allocation_failures) {
    problem p = problem_of(C10L_FLOAT16, 3, 4, 5);
    p.grad = MADE(c10l_expand(random_tensor(C10L_FLOAT32, INTS(1)), INTS(3, 5)));
    p.x = MADE(c10l_transpose(random_tensor(C10L_FLOAT16, INTS(3, 5, 4)), 1, 2));
    CHECK_SURVIVES_ALLOCATION_FAILURES(index_gradient, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(soft_gradient, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(squared_error_gradient, &p);
}

TEST(loss_gradients_refuse_bad_arguments) {
    const problem good = problem_of(C10L_FLOAT32, 3, 4, 5);
    c10l_tensor *misfit = random_tensor(C10L_FLOAT32, INTS(3, 2));
    problem p = good;
    c10l_tensor **const places[] = {&p.grad, &p.logsumexp, &p.residual};
    const char *const names[] = {"grad", "logsumexp", "residual"};
    for (int i = 0; i < COUNT_OF(places); i++, p = good) {
        *places[i] = misfit;
        CHECK_ERROR(!index_gradient(&p), C10L_ERROR_RUNTIME, names[i]);
        CHECK_ERROR(!soft_gradient(&p), C10L_ERROR_RUNTIME, names[i]);
    }
    p.indices = MADE(c10l_add_scalar(good.indices, C10L_INT(4)));
    CHECK_ERROR(!index_gradient(&p), C10L_ERROR_INDEX, "out of range for 4 classes");
    p.weight = p.total = misfit;
    CHECK_ERROR(!index_gradient(&p), C10L_ERROR_RUNTIME, "weight has shape");
    CHECK_ERROR(!soft_gradient(&p), C10L_ERROR_RUNTIME, "target_weight");
    p.factors = misfit;
    CHECK_ERROR(!soft_gradient(&p), C10L_ERROR_RUNTIME, "expected target to be");
}
