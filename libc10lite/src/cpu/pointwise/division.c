/* Quotients and remainders. The C library's fma, fmod, floor and trunc are exact, so their bits are
 * the same everywhere. */
#include "cpu/pointwise/division.h"

#include "cpu/driver/staging.h"

#include <c10lite/formulas.h>
#include <math.h>

/* The cost of a division that rounds, as in c10i_map_job. Those of integers are not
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

/* fmod with no branch, or NaN where it cannot tell. The whole part of a quotient below 2^52 is
 * right or one too high, and either way the fused step is exact. */
static inline double quick_fmod(double a, double b) {
    const double quotient = trunc(fabs(a) / fabs(b));
    const double rest = fma(-quotient, fabs(b), fabs(a));
    return quotient < 0x1p52 ? copysign(rest < 0 ? rest + fabs(b) : rest, a) : NAN;
}

typedef enum rounded_op { FMOD, REMAINDER, FLOOR_DIVIDE } rounded_op;

/* `out` overlaps neither input. */
static void divide_doubles(rounded_op op, double *restrict out, const double *a, const double *b,
                           int64_t count) {
    int64_t unknown = 0;
    for (int64_t i = 0; i < count; i++) {
        out[i] = quick_fmod(a[i], b[i]);
        unknown |= isnan(out[i]) != 0;
    }
    for (int64_t i = 0; unknown && i < count; i++)
        out[i] = isnan(out[i]) ? fmod(a[i], b[i]) : out[i];
    if (op == REMAINDER) {
        for (int64_t i = 0; i < count; i++)
            out[i] = c10l_real_remainder(b[i], out[i]);
    } else if (op == FLOOR_DIVIDE) {
        for (int64_t i = 0; i < count; i++)
            out[i] = c10l_real_floor_divide(a[i], b[i], out[i]);
    }
}

/* Float32 is computed in double too. Not inlined, since six loops share it. */
static __attribute__((noinline)) void divide_reals(rounded_op op, c10l_dtype dtype, char *out,
                                                   const void *const *in, int64_t count) {
    enum { CHUNK = 256 /* elements: the three buffers stay in the first-level cache */ };
    _Alignas(C10I_CACHE_LINE) double terms[2][CHUNK];
    _Alignas(C10I_CACHE_LINE) double results[CHUNK];
    for (int64_t done = 0; done < count; done += CHUNK) {
        const int64_t length = c10i_min(CHUNK, count - done);
        const int64_t offset = done * c10i_item_size(dtype);
        for (int k = 0; k < 2; k++)
            c10i_cast(terms[k], C10L_FLOAT64, (const char *)in[k] + offset, dtype, length);
        divide_doubles(op, results, terms[0], terms[1], length);
        c10i_cast(out + offset, dtype, results, C10L_FLOAT64, length);
    }
}

#define DEFINE_REAL_LOOP(name, op, dtype)                                                          \
    static void name(void *out, const void *const *in, const void *constants, int64_t count) {     \
        (void)constants;                                                                           \
        divide_reals(op, dtype, out, in, count);                                                   \
    }

#define DEFINE_ROUNDED_LOOPS(name, op)                                                             \
    DEFINE_REAL_LOOP(name##_f32_loop, op, C10L_FLOAT32)                                            \
    DEFINE_REAL_LOOP(name##_f64_loop, op, C10L_FLOAT64)                                            \
    C10I_DEFINE_INT_LOOPS(name, 2, 0)

DEFINE_ROUNDED_LOOPS(fmod, FMOD)
DEFINE_ROUNDED_LOOPS(remainder, REMAINDER)
DEFINE_ROUNDED_LOOPS(floor_divide, FLOOR_DIVIDE)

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
