#include "cpu/driver/elementwise.h"

#include <math.h>

VEC_INLINE vec_f32 neg_f32(const vec_f32 *x) {
    return vec_neg(x[0]);
}

static inline double neg_f64(const double *x) {
    return -x[0];
}

static inline int64_t neg_int(const int64_t *x) {
    return -x[0];
}

C10I_DEFINE_FLOAT_LOOPS(neg, 1, 0)
C10I_DEFINE_INT_LOOPS(neg, 1, 0)
static const c10i_loops neg_loops = {C10I_FLOAT_LOOPS(neg), C10I_INT_LOOPS(neg),
                                     .for_complex = &c10i_complex_neg};

c10l_status c10i_cpu_neg(const c10l_plan *plan, const c10l_neg_args *args) {
    (void)args;
    return c10i_elementwise(plan, &neg_loops, NULL, 0);
}

VEC_INLINE vec_f32 abs_f32(const vec_f32 *x) {
    return vec_abs(x[0]);
}

static inline double abs_f64(const double *x) {
    return fabs(x[0]);
}

static inline int64_t abs_int(const int64_t *x) {
    return x[0] < 0 ? -x[0] : x[0];
}

C10I_DEFINE_FLOAT_LOOPS(abs, 1, 0)
C10I_DEFINE_INT_LOOPS(abs, 1, 0)
static const c10i_loops abs_loops = {C10I_FLOAT_LOOPS(abs), C10I_INT_LOOPS(abs),
                                     .for_complex = &c10i_complex_abs};

c10l_status c10i_cpu_abs(const c10l_plan *plan, const c10l_abs_args *args) {
    (void)args;
    return c10i_elementwise(plan, &abs_loops, NULL, 0);
}

static inline int64_t bitwise_not_int(const int64_t *x) {
    return ~x[0];
}

C10I_DEFINE_INT_LOOPS(bitwise_not, 1, 0)
C10I_SCALAR_LOOP(logical_not_loop, uint8_t, uint8_t, uint8_t, +, x[0] == 0, 1, 0)
static const c10i_loops bitwise_not_loops = {C10I_INT_LOOPS(bitwise_not),
                                             .boolean = logical_not_loop};

c10l_status c10i_cpu_bitwise_not(const c10l_plan *plan, const c10l_bitwise_not_args *args) {
    (void)args;
    return c10i_elementwise(plan, &bitwise_not_loops, NULL, 0);
}

VEC_INLINE vec_f32 sqrt_f32(const vec_f32 *x) {
    return vec_sqrt(x[0]);
}

static inline double sqrt_f64(const double *x) {
    return sqrt(x[0]);
}

C10I_DEFINE_FLOAT_LOOPS(sqrt, 1, 0)
static const c10i_loops sqrt_loops = {C10I_FLOAT_LOOPS(sqrt), .cost = 2};

c10l_status c10i_cpu_sqrt(const c10l_plan *plan, const c10l_sqrt_args *args) {
    (void)args;
    return c10i_elementwise(plan, &sqrt_loops, NULL, 0);
}

VEC_INLINE vec_f32 exp_f32(const vec_f32 *x) {
    return vec_exp(x[0]);
}

static inline double exp_f64(const double *x) {
    return exp(x[0]);
}

C10I_DEFINE_FLOAT_LOOPS(exp, 1, 0)
static const c10i_loops exp_loops = {C10I_FLOAT_LOOPS(exp), .cost = 4};

c10l_status c10i_cpu_exp(const c10l_plan *plan, const c10l_exp_args *args) {
    (void)args;
    return c10i_elementwise(plan, &exp_loops, NULL, 0);
}

/* Both kinds of GELU are max(x, -0) - a tail(a) with a = |x|, for a tail that is zero in float32
 * from 15 on. That form cancels nothing, and is right at both infinities. */
VEC_INLINE vec_f32 gelu_distance(vec_f32 x) {
    return vec_less_or_second(vec_abs(x), vec_splat(15));
}

/* The tail's exponential factor comes last, since it is denormal before the result is. */
VEC_INLINE vec_f32 gelu_from_factors(vec_f32 x, vec_f32 factor, vec_f32 exponential) {
    return vec_fma(vec_neg(factor), exponential, vec_greater_or_second(vec_splat(-0.0F), x));
}

VEC_INLINE vec_f32 gelu_f32(const vec_f32 *x) {
    const vec_f32 a = gelu_distance(x[0]);
    return gelu_from_factors(x[0], vec_mul(a, vec_normal_tail_ratio(a)), vec_gaussian(a));
}

static inline double gelu_f64(const double *x) {
    return x[0] == -INFINITY ? -0.0 : x[0] * (erfc(-x[0] * M_SQRT1_2) / 2);
}

C10I_DEFINE_FLOAT_LOOPS(gelu, 1, 0)
static const c10i_loops gelu_loops = {C10I_FLOAT_LOOPS(gelu), .cost = 8};

/* The tail is (1 - tanh(u)) / 2 with u = sqrt(2 / pi) (a + 0.044715 a^3), which is e / (1 + e) for
 * e = exp(-2u). */
VEC_INLINE vec_f32 gelu_tanh_f32(const vec_f32 *x) {
    const vec_f32 a = gelu_distance(x[0]);
    const vec_f32 slope =
        vec_fma(vec_mul(a, a), vec_splat(-0.0713548163F), vec_splat(-1.59576912F));
    const vec_f32 e = vec_exp(vec_mul(slope, a));
    return gelu_from_factors(x[0], vec_div(a, vec_add(e, vec_splat(1))), e);
}

static inline double gelu_tanh_f64(const double *x) {
    const double u = M_2_SQRTPI * M_SQRT1_2 * (x[0] + 0.044715 * x[0] * x[0] * x[0]);
    return x[0] == -INFINITY ? -0.0 : x[0] / (1 + exp(-2 * u));
}

C10I_DEFINE_FLOAT_LOOPS(gelu_tanh, 1, 0)
static const c10i_loops gelu_tanh_loops = {C10I_FLOAT_LOOPS(gelu_tanh), .cost = 6};

c10l_status c10i_cpu_gelu(const c10l_plan *plan, const c10l_gelu_args *args) {
    const bool by_tanh = strcmp(args->approximate, "tanh") == 0;
    return c10i_elementwise(plan, by_tanh ? &gelu_tanh_loops : &gelu_loops, NULL, 0);
}
