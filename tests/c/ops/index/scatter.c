/* scatter, index_add and index_put, and gather on the same inputs. */
#include "support/test.h"

typedef struct picked_write {
    c10l_tensor *self;
    int64_t dim;
    c10l_tensor *index;
    c10l_tensor *values;
} picked_write;

/* Indices below 4, so that most of them repeat. */
static c10l_tensor *crowded(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    c10l_tensor *random = random_tensor(dtype, sizes, ndim);
    return MADE(c10l_remainder_scalar(random, C10L_INT(4)));
}

static c10l_tensor *run_scatter(void *context) {
    const picked_write *call = context;
    return c10l_scatter(call->self, call->dim, call->index, call->values);
}

static c10l_tensor *run_scatter_add(void *context) {
    const picked_write *call = context;
    return c10l_scatter_add(call->self, call->dim, call->index, call->values);
}

static c10l_tensor *run_gather(void *context) {
    const picked_write *call = context;
    return c10l_gather(call->self, call->dim, call->index);
}

static c10l_tensor *run_index_add(void *context) {
    const picked_write *call = context;
    return c10l_index_add(call->self, call->dim, call->index, call->values);
}

/* Compares with a serial loop in float32. All three tensors are matrices of one shape. */
static void check_writes(c10l_tensor *result, const picked_write *call, bool adds) {
    c10l_tensor *expected = MADE(c10l_to_device(call->self, C10L_FLOAT32, C10L_CPU, true));
    float *elements = c10l_data(expected);
    const double *index = values_of(call->index);
    const double *values = values_of(call->values);
    const int64_t width = c10l_size(expected, 1);
    for (int64_t i = 0; i < c10l_numel(expected); i++) {
        const int64_t pick = (int64_t)index[i];
        const int64_t place = call->dim == 0 ? pick * width + i % width : i - i % width + pick;
        elements[place] = adds ? elements[place] + (float)values[i] : (float)values[i];
    }
    CHECK(same_bits(result, MADE(c10l_type_as(expected, result))));
}

TEST(scatters_above_the_grain_are_serial_loops) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        for (int64_t dim = 0; dim < 2; dim++) {
            picked_write call = {random_tensor(dtypes[i], INTS(131, 521)), dim,
                                 crowded(i == 1 ? C10L_INT32 : C10L_INT64, INTS(131, 521)),
                                 random_tensor(dtypes[i], INTS(131, 521))};
            check_writes(CHECK_SAME_BITS_EVERYWHERE(run_scatter, &call), &call, false);
            check_writes(CHECK_SAME_BITS_EVERYWHERE(run_scatter_add, &call), &call, true);
        }
    }
}

TEST(index_add_of_whole_rows_above_the_grain) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        picked_write call = {random_tensor(dtypes[i], INTS(131, 521)), 0,
                             crowded(C10L_INT64, INTS(131)),
                             random_tensor(dtypes[i], INTS(131, 521))};
        c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(run_index_add, &call);
        call.index = MADE(c10l_expand_as(MADE(c10l_unsqueeze(call.index, 1)), result));
        check_writes(result, &call, true);
    }
}

TEST(gather_above_the_grain) {
    picked_write call = {random_tensor(C10L_INT16, INTS(131, 7)), 1,
                         crowded(C10L_INT64, INTS(131, 521)), NULL};
    const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(run_gather, &call));
    const double *source = values_of(call.self);
    const double *index = values_of(call.index);
    for (int64_t i = 0; i < c10l_numel(call.index); i++)
        CHECK(actual[i] == source[i / 521 * 7 + (int64_t)index[i]]);
}

TEST(a_write_in_place_allocates_nothing) {
    c10l_tensor *x = MADE(c10l_t(counting(C10L_FLOAT32, INTS(2, 3))));
    c10l_tensor *index = vector_of(C10L_INT64, REALS(-1));
    c10l_tensor *values = vector_of(C10L_FLOAT32, REALS(8, 9));
    CHECK_OK(c10l_index_put_(x, TENSORS(index), values)); /* the thread may need room for scopes */
    fail_allocation_after(0);
    const c10l_status status = c10l_index_put_with_(x, TENSORS(index), values, true);
    fail_allocation_after(-1);
    CHECK_OK(status);
    CHECK_VALUES(x, 0, 3, 1, 4, 16, 18);
}

TEST(a_bad_index_at_the_end_leaves_self_alone) {
    enum { COUNT = 70001 };
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(4));
    c10l_tensor *index = crowded(C10L_INT64, INTS(COUNT));
    ((int64_t *)c10l_data(index))[COUNT - 1] = 4;
    CHECK_ERROR(c10l_scatter_value_(x, 0, index, C10L_INT(9)), C10L_ERROR_RUNTIME,
                "index 4 is out of bounds for dimension 0 with size 4");
    CHECK_VALUES(x, 0, 1, 2, 3);
}

static c10l_tensor *run_masked_put(void *context) {
    const picked_write *call = context;
    return c10l_index_put_with(call->self, &call->index, 1, call->values, true);
}

static c10l_tensor *run_one_hot(void *context) {
    return c10l_one_hot(context);
}

static c10l_tensor *run_limited_embedding(void *context) {
    const picked_write *call = context;
    return c10l_embedding_with(call->index, call->self, NULL, &(double){1}, 2, false, false);
}

TEST(writes_survive_allocation_failures) {
    picked_write call = {random_tensor(C10L_FLOAT16, INTS(20, 20)), 0,
                         crowded(C10L_INT32, INTS(20, 20)),
                         random_tensor(C10L_FLOAT16, INTS(20, 20))};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_scatter_add, &call);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_limited_embedding, &call);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_one_hot, crowded(C10L_INT64, INTS(5)));
    call.index = MADE(c10l_to(call.index, C10L_BOOL));
    call.values = random_tensor(C10L_FLOAT16, INTS(1));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_masked_put, &call);
}
