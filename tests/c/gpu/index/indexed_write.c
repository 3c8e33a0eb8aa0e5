/* The scatters and index_put on the device, and the gradients that they make. The last of equal
 * indices wins, and short sums have the CPU's order, so the tolerance is 0. */
#include "gpu/samples.h"

#include <math.h>

static const c10l_dtype summed_dtypes[] = {C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16, C10L_INT32,
                                           C10L_INT64};

typedef enum scatter_kind { REPLACES, ADDS, FILLS, COUNTS, SCATTER_KINDS } scatter_kind;

typedef struct scattering {
    scatter_kind kind;
    int64_t dim;
    bool is_in_place;
} scattering;

static c10l_tensor *scattered(c10l_tensor *const *inputs, const void *context) {
    const scattering *how = context;
    c10l_tensor *x = inputs[0], *index = inputs[1], *src = inputs[2];
    const char *reduce = how->kind == ADDS || how->kind == COUNTS ? "add" : NULL;
    if (how->kind >= FILLS && !how->is_in_place)
        return MADE(c10l_scatter_value_with(x, how->dim, index, C10L_INT(3), reduce));
    if (!how->is_in_place)
        return MADE((reduce ? c10l_scatter_add : c10l_scatter)(x, how->dim, index, src));
    CHECK_OK(how->kind >= FILLS ? c10l_scatter_value_with_(x, how->dim, index, C10L_INT(3), reduce)
                                : c10l_scatter_with_(x, how->dim, index, src, reduce));
    return x;
}

TEST(the_scatters_take_repeated_indices_in_each_dtype_and_layout) {
    for (scatter_kind kind = REPLACES; kind < SCATTER_KINDS; kind++) {
        const bool adds = kind == ADDS || kind == COUNTS;
        for (int i = 0; i < 2 * COUNT_OF(summed_dtypes); i++) {
            const c10l_dtype dtype = (adds ? summed_dtypes : dtype_of_each_size)[i / 2];
            const sample_layout layout = (i + (int)kind) % LAYOUTS;
            const scattering how = {kind, i % 3, i % 2 && layout != BROADCAST};
            c10l_tensor *x = laid_out(layout, dtype, INTS(5, 7, 11));
            int64_t sizes[] = {4, 7, 10};
            sizes[how.dim] = i % 4 ? 9 : 1;
            c10l_tensor *index = indices_between(0, c10l_size(x, how.dim),
                                                 i % 2 ? C10L_INT32 : C10L_INT64, sizes, 3);
            CHECK_LIKE_CPU(0, scattered, &how, x, index,
                           laid_out((layout + 2) % LAYOUTS, dtype, INTS(9, 10, 11)));
        }
    }
}

TEST(the_scatters_take_an_expanded_index_and_more_than_one_tile_of_them) {
    c10l_tensor *column = indices_between(0, 50, C10L_INT64, INTS(70, 1));
    for (scatter_kind kind = REPLACES; kind < SCATTER_KINDS; kind++) {
        CHECK_LIKE_CPU(
            0, scattered, (&(scattering){kind, -2}), random_tensor(C10L_FLOAT32, INTS(50, 40)),
            MADE(c10l_expand(column, INTS(70, 37))), random_tensor(C10L_FLOAT32, INTS(70, 37)));
        CHECK_LIKE_CPU(0, scattered, (&(scattering){kind, 1}),
                       random_tensor(C10L_FLOAT32, INTS(3, 301)),
                       indices_between(0, 301, C10L_INT64, INTS(3, 701)),
                       random_tensor(C10L_FLOAT32, INTS(3, 701)));
        CHECK_LIKE_CPU(0, scattered, (&(scattering){kind, 1}),
                       random_tensor(C10L_FLOAT32, INTS(801, 3)),
                       indices_between(0, 3, C10L_INT64, INTS(801, 1)),
                       random_tensor(C10L_FLOAT32, INTS(801, 1)));
    }
}

TEST(the_scatters_take_0d_tensors_and_no_indices) {
    c10l_tensor *single = random_tensor(C10L_FLOAT32, NULL, 0);
    c10l_tensor *vector = random_tensor(C10L_FLOAT32, INTS(3));
    for (scatter_kind kind = REPLACES; kind < SCATTER_KINDS; kind++) {
        const scattering how = {kind, -1};
        CHECK_LIKE_CPU(0, scattered, &how, single, counting(C10L_INT64, NULL, 0), single);
        CHECK_LIKE_CPU(0, scattered, &how, single, vector_of(C10L_INT64, REALS(0, 0, 0)), vector);
        CHECK_LIKE_CPU(0, scattered, &how, vector, counting(C10L_INT64, NULL, 0), single);
        CHECK_LIKE_CPU(0, scattered, &how, vector, counting(C10L_FLOAT32, INTS(0)), vector);
    }
}

static c10l_tensor *scattered_through_itself(c10l_tensor *const *inputs, const void *context) {
    return scattered((c10l_tensor *[]){inputs[0], inputs[0], inputs[0]}, context);
}

TEST(the_scatters_read_overlapping_inputs_before_they_write) {
    for (scatter_kind kind = REPLACES; kind < SCATTER_KINDS; kind++)
        CHECK_LIKE_CPU(0, scattered_through_itself, (&(scattering){kind, 0, true}),
                       indices_between(0, 700, C10L_INT64, INTS(700)));
}

typedef enum subscript_use { READ, PUT, ACCUMULATE, PUT_IN_PLACE, GRADIENT } subscript_use;

/* The inputs are the tensor, the values, and three indices or masks, which may be absent. */
static c10l_tensor *subscripted(c10l_tensor *const *inputs, const void *context) {
    const subscript_use use = *(const subscript_use *)context;
    c10l_tensor *x = inputs[0], *values = inputs[1];
    c10l_tensor *const *indices = inputs + 2;
    int64_t count = 3;
    while (indices[count - 1] == C10L_NONE)
        count--;
    if (use == PUT || use == ACCUMULATE)
        return MADE(c10l_index_put_with(x, indices, count, values, use == ACCUMULATE));
    if (use == PUT_IN_PLACE) {
        CHECK_OK(c10l_index_put_(x, indices, count, values));
        return x;
    }
    CHECK_OK(c10l_set_requires_grad(x, use == GRADIENT));
    c10l_tensor *picked = MADE(c10l_index(x, indices, count));
    return use == READ ? picked : gradient_from(picked, values, x);
}

TEST(index_tensors_may_be_several_adjacent_or_apart) {
    c10l_tensor *rows = indices_between(-5, 5, C10L_INT64, INTS(6, 1));
    c10l_tensor *columns = MADE(c10l_t(indices_between(-4, 4, C10L_INT32, INTS(9, 6))));
    c10l_tensor *vector = indices_between(-4, 4, C10L_INT64, INTS(9));
    c10l_tensor *single = indices_between(1, 2, C10L_INT64, NULL, 0);
    c10l_tensor *const choices[][3] = {
        {rows, C10L_NONE, C10L_NONE}, {C10L_NONE, C10L_NONE, vector}, {rows, columns, C10L_NONE},
        {C10L_NONE, vector, rows},    {rows, C10L_NONE, vector},      {rows, vector, columns},
        {single, C10L_NONE, single},
    };
    for (int i = 0; i < COUNT_OF(choices); i++) {
        c10l_tensor *const *indices = choices[i];
        for (subscript_use use = READ; use <= GRADIENT; use++) {
            const int pick = i + (int)use;
            const c10l_dtype dtype = use == GRADIENT     ? float_dtypes[pick % 3]
                                     : use == ACCUMULATE ? summed_dtypes[pick % 5]
                                                         : dtype_of_each_size[pick % 5];
            c10l_tensor *x = laid_out(pick % BROADCAST, dtype, INTS(5, 4, 7, 6));
            c10l_tensor *picked = MADE(c10l_index(x, indices, 3));
            c10l_tensor *values =
                laid_out(i % LAYOUTS, dtype, c10l_sizes(picked), c10l_dim(picked));
            CHECK_LIKE_CPU(0, subscripted, &use, x, values, indices[0], indices[1], indices[2]);
            if (use == PUT || use == ACCUMULATE)
                CHECK_LIKE_CPU(0, subscripted, &use, x, random_tensor(dtype, INTS(6)), indices[0],
                               indices[1], indices[2]);
        }
    }
    CHECK_LIKE_CPU(0, subscripted, &(subscript_use){PUT}, counting(C10L_FLOAT32, INTS(3, 2)),
                   counting(C10L_FLOAT32, INTS(2)), counting(C10L_INT64, INTS(0)), C10L_NONE,
                   C10L_NONE);
}

TEST(index_put_takes_a_mask_with_values_that_fit_any_count) {
    c10l_tensor *x = laid_out(GAPPED, C10L_FLOAT32, INTS(3, 5, 7, 4));
    c10l_tensor *mask = MADE(c10l_t(indices_between(0, 2, C10L_BOOL, INTS(7, 5))));
    c10l_tensor *values[] = {
        random_tensor(C10L_FLOAT32, NULL, 0), random_tensor(C10L_FLOAT32, INTS(4)),
        random_tensor(C10L_FLOAT32, INTS(1, 4)), random_tensor(C10L_FLOAT32, INTS(3, 1, 4)),
        random_tensor(C10L_FLOAT32, INTS(3, 1, 1))};
    for (int i = 0; i < COUNT_OF(values); i++) {
        for (subscript_use use = PUT; use <= PUT_IN_PLACE; use++)
            CHECK_LIKE_CPU(0, subscripted, &use, x, values[i], C10L_NONE, mask, C10L_NONE);
    }
}

/* The second index is 0, 1, 2. */
static c10l_tensor *subscripted_twice(c10l_tensor *const *inputs, const void *use) {
    const c10l_device device = c10l_tensor_device(inputs[0]);
    c10l_tensor *columns =
        MADE(c10l_arange_with(C10L_INT(0), C10L_INT(3), C10L_INT(1), C10L_INT64, device));
    c10l_tensor *values = MADE(c10l_to(MADE(c10l_neg(columns)), C10L_FLOAT32));
    return subscripted((c10l_tensor *[]){inputs[0], values, inputs[1], columns, C10L_NONE}, use);
}

static c10l_tensor *scattered_in_a_column(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *column = MADE(c10l_select(inputs[0], 1, 1));
    return scattered((c10l_tensor *[]){column, inputs[1], column}, context);
}

TEST(a_bad_index_is_skipped_and_is_an_index_error_at_the_next_wait) {
    const double bad[] = {5, -6, 0x1p32, -0x1p63};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        CHECK_VALUES(after_bad_index(subscripted_twice, &(subscript_use){READ}, bad[i],
                                     "out of range for size 5"),
                     4, 0, 18);
        CHECK_VALUES(
            after_bad_index(subscripted_twice, &(subscript_use){PUT}, bad[i], "earlier index_put"),
            0, 1, 2, 3, 0, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, -2, 19);
        CHECK_VALUES(after_bad_index(scattered_in_a_column, &(scattering){ADDS}, bad[i],
                                     "earlier scatter_add"),
                     1, 6, 9, 13, 26);
    }
    CHECK_VALUES(after_bad_index(scattered_in_a_column, &(scattering){FILLS}, -1, "the index -1,"),
                 1, 3, 9, 13, 3);
}

typedef enum slice_op { GATHER, INDEX_COPY, INDEX_FILL, SELECT, SLICE, SLICE_OPS } slice_op;

static c10l_tensor *apply_slice_op(slice_op op, c10l_tensor *x, c10l_tensor *index) {
    c10l_tensor *vector = MADE(c10l_select(index, 0, 0));
    c10l_tensor *slices = MADE(c10l_narrow(x, 1, 1, c10l_numel(vector)));
    switch (op) {
    case GATHER:
        return MADE(c10l_gather(x, 1, index));
    case INDEX_COPY:
        return MADE(c10l_index_copy(x, 1, vector, slices));
    case INDEX_FILL:
        return MADE(c10l_index_fill_int_scalar(x, 1, vector, C10L_FLOAT(0.5)));
    case SELECT:
        return MADE(c10l_select(x, 1, 3));
    default:
        return MADE(c10l_slice(x, 1, 1, 12, 3));
    }
}

/* The result is its own gradient, so both the op and its derivative show. */
static c10l_tensor *slice_op_gradient(c10l_tensor *const *inputs, const void *op) {
    CHECK_OK(c10l_set_requires_grad(inputs[0], true));
    c10l_tensor *result = apply_slice_op(*(const slice_op *)op, inputs[0], inputs[1]);
    return gradient_from(result, MADE(c10l_detach(result)), inputs[0]);
}

TEST(the_ops_of_slices_and_their_gradients_stay_on_the_device) {
    for (slice_op op = GATHER; op < SLICE_OPS; op++) {
        for (int i = 0; i < COUNT_OF(float_dtypes); i++)
            CHECK_LIKE_CPU(0, slice_op_gradient, &op, laid_out(i, float_dtypes[i], INTS(31, 13)),
                           indices_between(0, 13, C10L_INT64, INTS(31, 11)));
    }
}
