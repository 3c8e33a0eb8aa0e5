/* flip, repeat, roll and pad. */
#include "support/test.h"

typedef struct flip_call {
    c10l_tensor *input;
    const int64_t *dims;
    int64_t count;
} flip_call;

static c10l_tensor *run_flip(void *context) {
    const flip_call *call = context;
    return c10l_flip(call->input, call->dims, call->count);
}

/* Along every set of the input's three dimensions. */
static void check_flips(c10l_tensor *input) {
    const double *from = values_of(input);
    const int64_t *sizes = c10l_sizes(input);
    for (int set = 0; set < 8; set++) {
        int64_t dims[3];
        flip_call call = {input, dims, 0};
        for (int d = 0; d < 3; d++) {
            if (set >> d & 1)
                dims[call.count++] = d;
        }
        const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(run_flip, &call));
        for (int64_t i = 0; i < c10l_numel(input); i++) {
            const int64_t index[] = {i / sizes[2] / sizes[1], i / sizes[2] % sizes[1],
                                     i % sizes[2]};
            int64_t source = 0;
            for (int d = 0; d < 3; d++)
                source = source * sizes[d] + (set >> d & 1 ? sizes[d] - 1 - index[d] : index[d]);
            CHECK(actual[i] == from[source]);
        }
    }
}

TEST(flips_of_every_dtype) {
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++)
        check_flips(random_tensor(dtype, INTS(2, 3, 67)));
}

TEST(flips_around_a_vector_and_above_the_grain) {
    for (int64_t width = 15; width <= 17; width++)
        check_flips(random_tensor(C10L_FLOAT32, INTS(2, 1, width)));
    c10l_tensor *large = random_tensor(C10L_FLOAT32, INTS(3, 151, 173));
    check_flips(large);
    check_flips(MADE(c10l_transpose(large, 1, 2)));
    check_flips(MADE(c10l_expand(random_tensor(C10L_INT16, INTS(5, 1)), INTS(2, 5, 3))));
}

TEST(copies_of_a_transposed_matrix) {
    c10l_tensor *x = MADE(c10l_t(counting(C10L_INT32, INTS(2, 2))));
    CHECK_VALUES(MADE(c10l_repeat(x, INTS(1, 2))), 0, 2, 0, 2, 1, 3, 1, 3);
    CHECK_VALUES(MADE(c10l_repeat_interleave(x, 2)), 0, 0, 2, 2, 1, 1, 3, 3);
    CHECK_VALUES(MADE(c10l_roll(x, INTS(1))), 3, 0, 2, 1);
    CHECK_VALUES(MADE(c10l_roll_dims(x, INTS(INT64_MIN, INT64_MAX), INTS(0, 1))), 2, 0, 3, 1);
    CHECK_VALUES(MADE(c10l_pad_with(x, INTS(1, 0, -1, 1), "constant", C10L_INT(9))), 9, 1, 3, 9, 9,
                 9);
}

TEST(extreme_sizes_are_refused_or_clamped) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    CHECK_ERROR(!c10l_repeat(x, INTS(1, INT64_MAX)), C10L_ERROR_RUNTIME, "overflow");
    CHECK_ERROR(!c10l_repeat(x, INTS(INT32_MAX, INT32_MAX)), C10L_ERROR_RUNTIME, "overflow");
    CHECK_ERROR(!c10l_repeat_interleave(x, INT64_MAX), C10L_ERROR_RUNTIME, "overflow");
    CHECK_ERROR(!c10l_pad(x, INTS(INT64_MAX, INT64_MAX)), C10L_ERROR_RUNTIME, "overflow");
    CHECK_ERROR(!c10l_pad(x, INTS(INT64_MIN, INT64_MAX)), C10L_ERROR_RUNTIME, "crop");
    CHECK_ERROR(!c10l_pad(x, INTS(INT64_MAX, INT64_MIN)), C10L_ERROR_RUNTIME, "crop");
    CHECK_ERROR(!c10l_unflatten(x, 1, INTS(INT64_MAX, 3)), C10L_ERROR_RUNTIME, "overflow");
    CHECK_ERROR(!c10l_chunk(counting(C10L_FLOAT32, INTS(0)), INT64_MAX, 0), C10L_ERROR_RUNTIME,
                "at most");
    CHECK_ERROR(!c10l_flip(x, INTS(INT64_MIN)), C10L_ERROR_INDEX, "out of range");
    CHECK_SHAPE(MADE(c10l_diagonal_dims(x, INT64_MIN, 0, 1)), 0);
    CHECK_SHAPE(MADE(c10l_diagonal_dims(x, INT64_MAX, 0, 1)), 0);
    CHECK_VALUES(MADE(c10l_unfold(x, 0, 1, INT64_MAX)), 0, 1, 2);
}

static c10l_tensor *run_chain(void *context) {
    (void)context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *row = c10l_defer(c10l_linspace(C10L_INT(1), C10L_INT(2), 2));
    c10l_tensor *x = c10l_defer(c10l_outer(row, c10l_defer(c10l_mv(c10l_defer(c10l_eye(2)), row))));
    c10l_tensor_list *grid = c10l_defer(c10l_meshgrid(TENSORS(row, row)));
    c10l_tensor_list *halves = grid ? c10l_defer(c10l_chunk(x, 2, 0)) : NULL;
    x = c10l_defer(c10l_repeat(c10l_defer(c10l_tensor_list_get(halves, 1)), INTS(2, 2)));
    x = c10l_defer(c10l_roll(c10l_defer(c10l_roll_dims(x, INTS(1, 1), INTS(0, 1))), INTS(3)));
    x = c10l_defer(c10l_pad(c10l_defer(c10l_flip(x, INTS(1))), INTS(1, 1, 1, -1)));
    return c10l_repeat_interleave(x, 2);
}

TEST(rearranging_survives_allocation_failures) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_chain, NULL);
}
