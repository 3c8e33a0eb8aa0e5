/* Casts between every pair of dtypes. */
#include "support/test.h"
#include "tensor/scalar.h"

#include <math.h>

typedef struct conversion {
    c10l_tensor *from;
    c10l_dtype to;
} conversion;

static c10l_tensor *run_conversion(void *context) {
    const conversion *job = context;
    return c10l_to(job->from, job->to);
}

static c10l_tensor *converted(c10l_tensor *from, c10l_dtype to) {
    return CHECK_SAME_BITS_EVERYWHERE(run_conversion, (&(conversion){from, to}));
}

TEST(every_pair_of_dtypes_casts_as_single_elements_do) {
    const double values[] = {0,    -0.0,  1,    -1,       0.5,       -2.75, 100,     255,
                             256,  300,   -129, 65504,    65520,     1e-7,  3e9,     -3e9,
                             1e19, -1e19, 1e39, INFINITY, -INFINITY, NAN,   16777217};
    for (c10l_dtype from = 0; from < C10L_KNOWN_DTYPE_COUNT; from++) {
        for (c10l_dtype to = 0; to < C10L_KNOWN_DTYPE_COUNT; to++) {
            c10l_tensor *source = vector_of(from, values, COUNT_OF(values));
            c10l_tensor *expected = vector_of(to, values, COUNT_OF(values));
            for (int i = 0; i < COUNT_OF(values); i++) {
                const c10l_scalar value =
                    c10i_scalar_load((char *)c10l_data(source) + i * c10i_item_size(from), from);
                c10i_scalar_store((char *)c10l_data(expected) + i * c10i_item_size(to), to, &value);
            }
            c10l_tensor *result = converted(source, to);
            /* The NaN of some float8 dtypes signals, and a scalar's double has made it quiet. */
            if (c10i_is_float8(from) && (to == C10L_FLOAT32 || to == C10L_COMPLEX64)) {
                result = converted(result, C10L_COMPLEX128);
                expected = converted(expected, C10L_COMPLEX128);
            }
            if (!same_bits(result, expected))
                FAIL("%s to %s", c10l_dtype_name(from), c10l_dtype_name(to));
        }
    }
}

TEST(casts_out_of_range_are_defined) {
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(NAN, INFINITY, -1e30, 300.9, -1.9));
    CHECK_VALUES(converted(x, C10L_INT64), 0, 0x1p63, -0x1p63, 300, -1);
    CHECK_VALUES(converted(x, C10L_INT32), 0, INT32_MAX, INT32_MIN, 300, -1);
    CHECK_VALUES(converted(x, C10L_UINT8), 0, 255, 0, 44, 255);
    CHECK_VALUES(converted(x, C10L_BOOL), 1, 1, 1, 1, 1);
}

/* Each value of a half type widens exactly, and a float halfway between two goes to the even one.
 */
static void check_every_value(c10l_dtype dtype, int fraction_bits, int bias, int first_infinite) {
    enum { COUNT = 1 << 16, SIGN = 1 << 15 };
    c10l_tensor *all = counting(C10L_UINT16, INTS(COUNT));
    c10l_tensor *halves = MADE(c10l_tensor_from_data(c10l_data(all), INTS(COUNT), dtype));
    c10l_tensor *wide = converted(halves, C10L_FLOAT32);
    CHECK(same_bits(converted(wide, dtype), halves));

    const float *values = c10l_data(wide);
    c10l_tensor *near_ties = MADE(c10l_empty(INTS(first_infinite, 3)));
    float (*near_tie)[3] = c10l_data(near_ties);
    for (int bits = 0; bits < first_infinite; bits++) {
        const int exponent = bits >> fraction_bits;
        const int fraction = (bits & ((1 << fraction_bits) - 1)) | (exponent > 0) << fraction_bits;
        const double step = ldexp(1, (exponent ? exponent : 1) - bias - fraction_bits);
        CHECK(values[bits] == fraction * step && values[bits | SIGN] == -fraction * step);
        near_tie[bits][1] = (float)((fraction + 0.5) * step);
        near_tie[bits][0] = nextafterf(near_tie[bits][1], 0);
        near_tie[bits][2] = nextafterf(near_tie[bits][1], INFINITY);
    }
    CHECK(isinf(values[first_infinite]) && isnan(values[first_infinite + 1]));
    const uint16_t (*rounded)[3] = c10l_data(converted(near_ties, dtype));
    for (int bits = 0; bits < first_infinite; bits++)
        CHECK(rounded[bits][0] == bits && rounded[bits][1] == bits + bits % 2 &&
              rounded[bits][2] == bits + 1);
}

TEST(half_types_round_to_nearest_even) {
    check_every_value(C10L_FLOAT16, 10, 15, 0x7C00);
    check_every_value(C10L_BFLOAT16, 7, 127, 0x7F80);
}
