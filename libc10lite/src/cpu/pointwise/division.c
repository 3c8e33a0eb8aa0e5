/* Quotients and remainders. The C library's fmod, floor and trunc are exact, so their bits are the
 * same everywhere. */
#include "cpu/pointwise/division.h"

#include "cpu/driver/staging.h"

#include <c10lite/formulas.h>
#include <math.h>

/* The cost of a division that rounds, as in c10i_map_job. Most of those loops are not
 * vectorized. */
enum { ROUNDED_COST = 16 };

VEC_INLINE vec_f32 div_f32(const vec_f32 *x) {
    return vec_div(x[0], x[1]);
}

static inline double div_f64(const double *x) {
    return x[0] / x[1];
}

C10I_DEFINE_FLOAT_LOOPS(div, 2, 0)
const c10i_loops c10i_true_division = {C10I_FLOAT_LOOPS(div), .for_complex = &c10i_complex_div,
                                       .cost = 2};

static inline int64_t trunc_divide_int(const int64_t *x) {
    return c10l_int_trunc_divide(x[0], x[1]);
}

static inline int64_t fmod_int(const int64_t *x) {
    return c10l_int_fmod(x[0], x[1]);
}

static inline int64_t floor_divide_int(const int64_t *x) {
    return c10l_int_floor_divide(x[0], x[1]);
}

static inline int64_t remainder_int(const int64_t *x) {
    return c10l_int_remainder(x[0], x[1]);
}

/* fmod for values that fit float32, many times quicker. While the quotient is small, double
 * has the bits to get its whole part right, and to multiply that back exactly. */
static inline double narrow_fmod(double a, double b) {
    const double quotient = a / b;
    if (fabs(quotient) < 0x1p26 && isfinite(b))
        return copysign(a - (int32_t)quotient * b, a);
    return fmod(a, b);
}

/* Each _real formula is given `rest`, the result of fmod. */
static inline double fmod_real(const double *x, double rest) {
    (void)x;
    return rest;
}

static inline double remainder_real(const double *x, double rest) {
    return c10l_real_remainder(x[1], rest);
}

static inline double floor_divide_real(const double *x, double rest) {
    return c10l_real_floor_divide(x[0], x[1], rest);
}

#define DEFINE_ROUNDED_LOOPS(name)                                                                 \
    C10I_SCALAR_LOOP(name##_f32_loop, float, float, double, +,                                     \
                     name##_real(x, narrow_fmod(x[0], x[1])), 2, 0)                                \
    C10I_SCALAR_LOOP(name##_f64_loop, double, double, double, +, name##_real(x, fmod(x[0], x[1])), \
                     2, 0)                                                                         \
    C10I_DEFINE_INT_LOOPS(name, 2, 0)

DEFINE_ROUNDED_LOOPS(fmod)
DEFINE_ROUNDED_LOOPS(remainder)
DEFINE_ROUNDED_LOOPS(floor_divide)

C10I_SCALAR_LOOP(trunc_divide_f32_loop, float, float, float, +, truncf(x[0] / x[1]), 2, 0)
C10I_SCALAR_LOOP(trunc_divide_f64_loop, double, double, double, +, trunc(x[0] / x[1]), 2, 0)
C10I_DEFINE_INT_LOOPS(trunc_divide, 2, 0)

static bool has_zero(const c10l_tensor *contiguous) {
    enum { CHUNK = 1024 /* elements that are converted at a time, on the stack */ };
    uint8_t is_nonzero[CHUNK];

    for (int64_t done = 0; done < contiguous->numel; done += CHUNK) {
        const int64_t count = c10i_min(CHUNK, contiguous->numel - done);
        c10i_load_run(is_nonzero, C10L_BOOL, contiguous, done, count);
        if (memchr(is_nonzero, 0, (size_t)count))
            return true;
    }
    return false;
}

/* The divisor is checked as the loop will see it: for uint8, 256 is 0. */
static c10l_status divide(const c10l_plan *plan, c10l_tensor *divisor, const c10i_loops *loops) {
    if (c10i_is_among(plan->dtype, C10I_CPU_INTEGERS | C10I_CPU_WIDE_UNSIGNED)) {
        C10I_STAGING(staging);
        const c10l_tensor *converted = c10i_stage_input(&staging, divisor, plan->dtype);
        C10I_TRY(staging.status);
        if (has_zero(converted))
            return c10l_fail(C10L_ERROR_RUNTIME, "ZeroDivisionError: an integer divisor is 0");
    }
    return c10i_elementwise(plan, loops, NULL, 0);
}

static const c10i_loops trunc_divide_loops = {C10I_FLOAT_LOOPS(trunc_divide),
                                              C10I_INT_LOOPS(trunc_divide), .cost = ROUNDED_COST};
static const c10i_loops floor_divide_loops = {C10I_FLOAT_LOOPS(floor_divide),
                                              C10I_INT_LOOPS(floor_divide), .cost = ROUNDED_COST};

c10l_status c10i_cpu_div(const c10l_plan *plan, const c10l_div_args *args) {
    if (!args->rounding_mode)
        return c10i_elementwise(plan, &c10i_true_division, NULL, 0);
    if (strcmp(args->rounding_mode, "trunc") == 0)
        return divide(plan, args->other, &trunc_divide_loops);
    return divide(plan, args->other, &floor_divide_loops);
}

c10l_status c10i_cpu_floor_divide(const c10l_plan *plan, const c10l_floor_divide_args *args) {
    return divide(plan, args->other, &floor_divide_loops);
}

c10l_status c10i_cpu_remainder(const c10l_plan *plan, const c10l_remainder_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(remainder), C10I_INT_LOOPS(remainder),
                                     .cost = ROUNDED_COST};
    return divide(plan, args->other, &loops);
}

c10l_status c10i_cpu_fmod(const c10l_plan *plan, const c10l_fmod_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(fmod), C10I_INT_LOOPS(fmod),
                                     .cost = ROUNDED_COST};
    return divide(plan, args->other, &loops);
}
