/* The sign, the exponent and the last bit of floating-point numbers. All of it is exact. */
#include "cpu/driver/elementwise.h"

#include <math.h>

/* Read as an integer of its size, a float is negative just when its sign is set. */
C10I_SCALAR_LOOP(sign_of_32, uint8_t, int32_t, int32_t, +, x[0] < 0, 1, 0)
C10I_SCALAR_LOOP(sign_of_64, uint8_t, int64_t, int64_t, +, x[0] < 0, 1, 0)

static void no_sign(void *out, const void *const *in, const void *constants, int64_t count) {
    (void)in, (void)constants;
    memset(out, false, (size_t)count);
}

C10I_DEFINE_KERNEL(signbit, .f32 = sign_of_32, .f64 = sign_of_64, .i32 = sign_of_32,
                   .i64 = sign_of_64, .boolean = no_sign, .gives_bool = true)

C10I_SCALAR_LOOP(copysign_f32_loop, float, float, float, +, copysignf(x[0], x[1]), 2, 0)
C10I_SCALAR_LOOP(copysign_f64_loop, double, double, double, +, copysign(x[0], x[1]), 2, 0)
C10I_DEFINE_KERNEL(copysign_tensor, C10I_FLOAT_LOOPS(copysign))

/* nextafter on the bits of floats, as integers. The terms are where to start, where to go, and
 * infinity. A rank is an integer in the order of the numbers, in which both zeros are 0. */
#define DEFINE_NEXT(name, type, all_but_sign)                                                      \
    static inline type name##_bits(const type *x) {                                                \
        const type from = x[0] & (all_but_sign);                                                   \
        const type toward = x[1] & (all_but_sign);                                                 \
        const type from_rank = x[0] < 0 ? -from : from;                                            \
        const type toward_rank = x[1] < 0 ? -toward : toward;                                      \
        const type stepped = (from_rank < toward_rank) == (x[0] >= 0) ? x[0] + 1 : x[0] - 1;       \
        const type next = from == 0 ? (x[1] & ~(all_but_sign)) + 1 : stepped;                      \
        return from > x[2] ? x[0] : toward > x[2] || from_rank == toward_rank ? x[1] : next;       \
    }                                                                                              \
    C10I_SCALAR_LOOP(name, type, type, type, +, name##_bits(x), 2, 1)

DEFINE_NEXT(next_of_16, int16_t, INT16_MAX)
DEFINE_NEXT(next_of_32, int32_t, INT32_MAX)
DEFINE_NEXT(next_of_64, int64_t, INT64_MAX)

/* Half types are not widened, since a step is one of their own. */
c10l_status c10i_cpu_nextafter(const c10l_plan *plan, const c10l_nextafter_args *args) {
    const c10l_dtype dtype = plan->dtype;
    C10I_TRY(c10i_check_among(dtype, C10I_CPU_FLOATS));
    (void)args;
    int64_t infinity;
    c10i_cast(&infinity, dtype, &(double){INFINITY}, C10L_FLOAT64, 1);
    const c10i_loop loop = dtype == C10L_FLOAT64   ? next_of_64
                           : dtype == C10L_FLOAT32 ? next_of_32
                                                   : next_of_16;
    return c10i_map(&(c10i_map_job){
        &plan->iter, loop, &infinity, {dtype, dtype, dtype}, {dtype, dtype, dtype}, .cost = 2});
}

typedef union double_bits {
    double value;
    uint64_t bits;
} double_bits;

enum { FRACTION_BITS = 52, BIAS = 1023 };

static inline double scaled(double x, double exponent) {
    if (fabs(exponent) < BIAS)
        return x * (double_bits){.bits = (uint64_t)((int)exponent + BIAS) << FRACTION_BITS}.value;
    return ldexp(x, (int)fmax(-4 * BIAS, fmin(exponent, 4 * BIAS)));
}

C10I_SCALAR_LOOP(scaled_loop, double, double, double, +, scaled(x[0], x[1]), 2, 0)
C10I_DEFINE_KERNEL(times_power_of_two, .f64 = scaled_loop, .cost = 4)

/* A denormal is made normal first. 0, the infinities and NaN have the exponent 0. */
static inline double exponent_of(double x) {
    const bool is_denormal = fabs(x) < 0x1p-1022;
    const double normal = fabs(is_denormal ? x * 0x1p64 : x);
    const int biased = (int)((double_bits){normal}.bits >> FRACTION_BITS);
    return normal > 0 && normal < INFINITY ? biased - (BIAS - 1) - (is_denormal ? 64 : 0) : 0;
}

C10I_SCALAR_LOOP(exponent_loop, double, double, double, +, exponent_of(x[0]), 1, 0)
C10I_DEFINE_KERNEL(binary_exponent, .f64 = exponent_loop, .cost = 4)
