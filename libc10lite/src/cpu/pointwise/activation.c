/* The activation functions: relu and its relatives, sigmoid, tanh, silu, mish and gelu. */
#include "cpu/pointwise/activation.h"

#include "cpu/pointwise/complex_math.h"
#include "cpu/pointwise/long_formula.h"

#include <math.h>

static inline int64_t relu_int(const int64_t *x) {
    return c10i_max(x[0], 0);
}

C10I_DEFINE_UNARY_LOOPS(relu, vec_greater_or_second(vec_zero(), x), x < 0 ? 0 : x)
C10I_DEFINE_INT_LOOPS(relu, 1, 0)
C10I_DEFINE_KERNEL(relu, C10I_FLOAT_LOOPS(relu), C10I_INT_LOOPS(relu))

C10I_DEFINE_INEXACT_FUNCTION(sigmoid, vec_sigmoid(x), 1 / (1 + exp(-x)), 6)

/* exp(x) - 1 for x from 0 to 40, with no branch and no call. It splits off k ln 2, with ln 2 in two
 * parts of which k times the first is exact, and takes Taylor's series of the rest. */
C10I_INLINE double small_expm1(double x) {
    static const double inverse_factorials[] = {
        1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
        1.0 / 5040,       1.0 / 720,       1.0 / 120,      1.0 / 24,      1.0 / 6,      1.0 / 2,
    };
    const double k = floor(x * M_LOG2E + 0.5);
    const double r = x - k * 0x1.62e42feep-1 - k * 0x1.a39ef35793c76p-33;
    double series = inverse_factorials[0];
    _Pragma("GCC unroll 12") for (int i = 1; i < C10I_COUNT_OF(inverse_factorials); i++) series =
        series * r + inverse_factorials[i];
    /* The sum has the biased exponent of 2^k in its low bits. */
    union {
        double value;
        uint64_t bits;
    } power = {k + (0x1p52 + 1023)};
    power.bits <<= 52;
    return (power.value - 1) + power.value * (r + r * r * series);
}

/* By 20 it has rounded to 1. */
C10I_INLINE double double_tanh(double x) {
    const double grown = small_expm1(2 * (fabs(x) > 20 ? 20 : fabs(x)));
    return copysign(grown / (grown + 2), x);
}

C10I_DEFINE_INEXACT_FUNCTION(tanh, vec_tanh(x), double_tanh(x), 6)

C10I_DEFINE_INEXACT_FUNCTION(silu, c10i_vec_silu(x), x == -INFINITY ? -0.0 : x / (1 + exp(-x)), 6)

VEC_INLINE vec_f32 leaky_relu_f32(const vec_f32 *x) {
    return vec_select(vec_lt(vec_zero(), x[0]), x[0], vec_mul(x[0], x[1]));
}

static inline double leaky_relu_f64(const double *x) {
    return x[0] > 0 ? x[0] : x[0] * x[1];
}

C10I_DEFINE_FLOAT_LOOPS(leaky_relu, 1, 1)

c10l_status c10i_cpu_leaky_relu(const c10l_plan *plan, const c10l_leaky_relu_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(leaky_relu)};
    return c10i_elementwise(plan, &loops, &args->negative_slope, 1);
}

/* The terms are self, alpha, scale and input_scale. */
VEC_INLINE vec_f32 elu_f32(const vec_f32 *x) {
    const vec_f32 below = vec_mul(vec_expm1(vec_mul(x[0], x[3])), x[1]);
    return vec_mul(vec_select(vec_lt(vec_zero(), x[0]), x[0], below), x[2]);
}

static inline double elu_f64(const double *x) {
    return (x[0] > 0 ? x[0] : expm1(x[0] * x[3]) * x[1]) * x[2];
}

C10I_DEFINE_FLOAT_LOOPS(elu, 1, 3)
static const c10i_loops elu_loops = {C10I_FLOAT_LOOPS(elu), .cost = 4};

c10l_status c10i_cpu_elu(const c10l_plan *plan, const c10l_elu_args *args) {
    const c10l_scalar factors[] = {args->alpha, *C10L_INT(1), *C10L_INT(1)};
    return c10i_elementwise(plan, &elu_loops, factors, 3);
}

c10l_status c10i_cpu_elu_scaled(const c10l_plan *plan, const c10l_elu_scaled_args *args) {
    const c10l_scalar factors[] = {args->alpha, args->scale, args->input_scale};
    return c10i_elementwise(plan, &elu_loops, factors, 3);
}

/* With e = exp(x) and n = e (e + 2), tanh(softplus(x)) is n / (n + 2), which by 20 rounds to 1. The
 * lower bound on x makes -inf give -0. */
VEC_INLINE vec_f32 times_soft_gate(vec_f32 x) {
    const vec_f32 e = vec_exp(vec_less_or_second(vec_splat(20), x));
    const vec_f32 n = vec_mul(e, vec_add(e, vec_splat(2)));
    return vec_mul(vec_greater_or_second(vec_splat(-200), x), vec_div(n, vec_add(n, vec_splat(2))));
}

static inline double times_soft_gate_f64(double x) {
    const double e = exp(x > 40 ? 40 : x);
    const double n = e * (e + 2);
    return x == -INFINITY ? -0.0 : x * (n / (n + 2));
}

C10I_DEFINE_LONG_FUNCTION(mish, times_soft_gate(x), times_soft_gate_f64(x), .cost = 6)

enum { SELF, BETA, THRESHOLD };

/* log(1 + exp(z)) is max(z, 0) + log(1 + exp(-|z|)), which cannot overflow. */
VEC_INLINE vec_f32 softplus_f32(const vec_f32 *x) {
    const vec_f32 z = vec_mul(x[SELF], x[BETA]);
    const vec_f32 log_term = vec_log1p(vec_exp(vec_neg(vec_abs(z))));
    const vec_f32 smooth = vec_add(vec_greater_or_second(vec_zero(), z), log_term);
    return vec_select(vec_lt(x[THRESHOLD], z), x[SELF], vec_div(smooth, x[BETA]));
}

static inline double softplus_f64(const double *x) {
    const double z = x[SELF] * x[BETA];
    return z > x[THRESHOLD] ? x[SELF] : ((z > 0 ? z : 0) + log1p(exp(-fabs(z)))) / x[BETA];
}

C10I_DEFINE_FLOAT_LOOPS(softplus, 1, 2)

c10l_status c10i_cpu_softplus(const c10l_plan *plan, const c10l_softplus_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(softplus), .cost = 12};
    return c10i_elementwise(plan, &loops, (c10l_scalar[]){args->beta, args->threshold}, 2);
}

VEC_INLINE vec_f32 gelu_f32(const vec_f32 *x) {
    return c10i_vec_gelu(x[0]);
}

static inline double gelu_f64(const double *x) {
    return x[0] == -INFINITY ? -0.0 : x[0] * (erfc(-x[0] * M_SQRT1_2) / 2);
}

C10I_DEFINE_FLOAT_LOOPS(gelu, 1, 0)
static const c10i_loops gelu_loops = {C10I_FLOAT_LOOPS(gelu), .cost = 8};

VEC_INLINE vec_f32 gelu_tanh_f32(const vec_f32 *x) {
    return c10i_vec_gelu_tanh(x[0]);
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
