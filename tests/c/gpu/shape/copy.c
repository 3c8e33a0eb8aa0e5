/* Fills, copies and casts on the device. */
#include "gpu/check.h"

#include <math.h>
#include <string.h>

static const c10l_dtype one_of_each_size[] = {C10L_UINT8, C10L_BFLOAT16, C10L_FLOAT32, C10L_INT64};

/* The bytes of a tensor's whole storage, so that a stray write or a changed NaN shows. */
static c10l_tensor *bytes_around(c10l_tensor *tensor) {
    int64_t end = c10l_storage_offset(tensor) + 1;
    for (int64_t d = 0; d < c10l_dim(tensor); d++)
        end += (c10l_size(tensor, d) - 1) * c10l_stride(tensor, d);
    c10l_tensor *flat = MADE(c10l_as_strided(tensor, INTS(end), INTS(1), (int64_t[]){0}));
    return MADE(c10l_view_dtype(flat, C10L_UINT8));
}

static c10l_tensor *copied(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    CHECK_OK(c10l_copy_on_device_(inputs[0], inputs[1]));
    return inputs[0];
}

static c10l_tensor *copied_bytes(c10l_tensor *const *inputs, const void *context) {
    return bytes_around(copied(inputs, context));
}

static c10l_tensor *filled_bytes(c10l_tensor *const *inputs, const void *value) {
    CHECK_OK(c10l_fill_(inputs[0], value));
    return bytes_around(inputs[0]);
}

/* Any bits, in a view with these strides that starts `offset` elements into its storage. */
static c10l_tensor *noise(c10l_dtype dtype, int64_t offset, const int64_t *sizes, int64_t ndim,
                          const int64_t *strides, int64_t stride_count) {
    int64_t end = offset + 1;
    for (int64_t d = 0; d < ndim; d++)
        end += (sizes[d] - 1) * strides[d];
    c10l_tensor *flat = MADE(c10l_empty_with(INTS(end), dtype, C10L_CPU));
    uint8_t *bytes = c10l_data(flat);
    for (int64_t i = 0; i < end * c10l_dtype_size(dtype); i++)
        bytes[i] = (uint8_t)random_below(dtype == C10L_BOOL ? 2 : 256);
    return MADE(c10l_as_strided(flat, sizes, ndim, strides, stride_count, &offset));
}

TEST(every_dtype_is_filled) {
    const c10l_scalar complex = {C10L_SCALAR_COMPLEX, 0, 1.5, -2};
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        const c10l_scalar *value = c10l_dtype_is_complex(dtype) ? &complex : C10L_INT(77);
        CHECK_LIKE_CPU(0, filled_bytes, value, noise(dtype, 16, INTS(3, 32), INTS(48, 1)));
        CHECK_LIKE_CPU(0, filled_bytes, value, noise(dtype, 1, INTS(5, 7), INTS(16, 2)));
        CHECK_LIKE_CPU(0, filled_bytes, value, noise(dtype, 1, INTS(5, 32), INTS(1, 0)));
    }
    CHECK_LIKE_CPU(0, filled_bytes, C10L_FLOAT(-0.1), noise(C10L_FLOAT32, 0, INTS(40003), INTS(1)));
}

TEST(a_copy_within_a_dtype_keeps_every_bit) {
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        c10l_tensor *to = noise(dtype, 16, INTS(11, 32), INTS(48, 1));
        CHECK_LIKE_CPU(0, copied_bytes, NULL, to, noise(dtype, 0, INTS(11, 32), INTS(32, 1)));
        CHECK_LIKE_CPU(0, copied_bytes, NULL, to, noise(dtype, 2, INTS(11, 32), INTS(34, 1)));
        CHECK_LIKE_CPU(0, copied_bytes, NULL, to, noise(dtype, 1, INTS(11, 32), INTS(70, 2)));
        CHECK_LIKE_CPU(0, copied_bytes, NULL, to, noise(dtype, 0, INTS(11, 1), INTS(1, 1)));
        CHECK_LIKE_CPU(0, copied_bytes, NULL, to, noise(dtype, 0, INTS(11, 32), INTS(1, 11)));
    }
}

TEST(long_rows_are_copied_with_their_tails) {
    CHECK_LIKE_CPU(0, copied_bytes, NULL, noise(C10L_FLOAT32, 0, INTS(2, 20003), INTS(20008, 1)),
                   noise(C10L_FLOAT32, 0, INTS(20003), INTS(1)));
}

TEST(a_transposing_copy_goes_through_tiles) {
    for (int i = 0; i < COUNT_OF(one_of_each_size); i++) {
        const c10l_dtype dtype = one_of_each_size[i];
        CHECK_LIKE_CPU(0, copied_bytes, NULL, noise(dtype, 1, INTS(67, 3, 33), INTS(105, 34, 1)),
                       noise(dtype, 3, INTS(67, 3, 33), INTS(1, 67, 203)));
    }
    /* It has more tiles than the host's runtime has blocks, and it casts. */
    CHECK_LIKE_CPU(0, copied, NULL, noise(C10L_FLOAT32, 0, INTS(41, 9, 10), INTS(90, 10, 1)),
                   noise(C10L_FLOAT16, 0, INTS(41, 9, 10), INTS(90, 1, 9)));
}

TEST(any_number_of_dimensions_is_copied_and_filled) {
    const int64_t sizes[] = {2, 3, 2, 2, 3, 2, 2, 2, 3, 2, 2};
    c10l_tensor *to = counting(C10L_INT32, sizes, COUNT_OF(sizes));
    c10l_tensor *from = random_tensor(C10L_INT32, INTS(2, 2, 3, 2, 2, 2, 3, 2, 2, 3, 2));
    from = MADE(c10l_permute(from, INTS(10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)));
    CHECK_LIKE_CPU(0, copied, NULL, to, from);
    CHECK_LIKE_CPU(0, filled_bytes, C10L_INT(5),
                   noise(C10L_INT8, 0, INTS(2, 2, 2, 2, 2, 2, 2, 2, 2),
                         INTS(511, 255, 127, 63, 31, 15, 7, 3, 1)));
}

TEST(every_real_dtype_is_cast_to_every_other) {
    c10l_tensor *edges = vector_of(
        C10L_FLOAT64,
        REALS(0, -0.0, 0.5, -0.99, 1, -1, 127.5, -129, 255.9, 256, 2049, 65504, 65520, -70000, 6e-8,
              1e-40, 1e-300, 16777217, 2147483647, 2147483648, -2147483649, 4294967297, 0x1p53 + 2,
              0x1p63, -0x1p63, 1.5e19, 1e30, -1e30, 1e300, INFINITY, -INFINITY, NAN));
    for (c10l_dtype from = 0; from < C10L_COMPLEX32; from++) {
        c10l_tensor *parts[] = {MADE(c10l_to(edges, from)), noise(from, 0, INTS(48), INTS(1))};
        c10l_tensor *source = MADE(c10l_cat(parts, 2, 0));
        for (c10l_dtype to = 0; to < C10L_COMPLEX32; to++) {
            c10l_tensor *expected = MADE(c10l_to(source, to));
            for (int64_t offset = 0; offset < 2; offset++) {
                c10l_tensor *target = noise(to, offset, INTS(80), INTS(1));
                CHECK(same_bits(CHECK_LIKE_CPU(0, copied, NULL, target, source), expected));
            }
        }
    }
}

TEST(a_number_on_the_host_is_copied) {
    CHECK_LIKE_CPU(0, copied_bytes, NULL, noise(C10L_INT16, 1, INTS(9), INTS(2)),
                   MADE(c10l_tensor_from_number(C10L_FLOAT(-7.5))));
}
