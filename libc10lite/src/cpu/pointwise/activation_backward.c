/* The fused gradients of the activations. Each multiplies a gradient by a slope, which it gets from
 * the op's input or from its result. */
#include "cpu/pointwise/long_formula.h"

#include <math.h>

enum { GRAD, SAVED, PARAMETER };

VEC_INLINE vec_f32 threshold_f32(const vec_f32 *x) {
    return vec_select(vec_le(x[SAVED], x[PARAMETER]), vec_zero(), x[GRAD]);
}

static inline double threshold_f64(const double *x) {
    return x[SAVED] <= x[PARAMETER] ? 0 : x[GRAD];
}

C10I_DEFINE_FLOAT_LOOPS(threshold, 2, 1)

c10l_status c10i_cpu_threshold_backward(const c10l_plan *plan,
                                        const c10l_threshold_backward_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(threshold)};
    return c10i_elementwise(plan, &loops, &args->threshold, 1);
}

VEC_INLINE vec_f32 leaky_relu_f32(const vec_f32 *x) {
    return vec_select(vec_lt(vec_zero(), x[SAVED]), x[GRAD], vec_mul(x[GRAD], x[PARAMETER]));
}

static inline double leaky_relu_f64(const double *x) {
    return x[SAVED] > 0 ? x[GRAD] : x[GRAD] * x[PARAMETER];
}

C10I_DEFINE_FLOAT_LOOPS(leaky_relu, 2, 1)

c10l_status c10i_cpu_leaky_relu_backward(const c10l_plan *plan,
                                         const c10l_leaky_relu_backward_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(leaky_relu)};
    return c10i_elementwise(plan, &loops, &args->negative_slope, 1);
}

VEC_INLINE vec_f32 sigmoid_f32(const vec_f32 *x) {
    return vec_mul(x[GRAD], vec_mul(vec_sub(vec_splat(1), x[SAVED]), x[SAVED]));
}

static inline double sigmoid_f64(const double *x) {
    return x[GRAD] * ((1 - x[SAVED]) * x[SAVED]);
}

C10I_DEFINE_FLOAT_LOOPS(sigmoid, 2, 0)
C10I_DEFINE_KERNEL(sigmoid_backward, C10I_FLOAT_LOOPS(sigmoid))

VEC_INLINE vec_f32 tanh_f32(const vec_f32 *x) {
    return vec_mul(x[GRAD], vec_fma(vec_neg(x[SAVED]), x[SAVED], vec_splat(1)));
}

static inline double tanh_f64(const double *x) {
    return x[GRAD] * (1 - x[SAVED] * x[SAVED]);
}

C10I_DEFINE_FLOAT_LOOPS(tanh, 2, 0)
C10I_DEFINE_KERNEL(tanh_backward, C10I_FLOAT_LOOPS(tanh))

/* The constants are alpha, scale and input_scale. */
VEC_INLINE vec_f32 elu_f32(const vec_f32 *x) {
    const vec_f32 *factors = x + PARAMETER;
    const vec_f32 below =
        vec_mul(vec_exp(vec_mul(x[SAVED], factors[2])), vec_mul(factors[0], factors[2]));
    const vec_f32 slope = vec_select(vec_lt(vec_zero(), x[SAVED]), vec_splat(1), below);
    return vec_mul(x[GRAD], vec_mul(slope, factors[1]));
}

static inline double elu_f64(const double *x) {
    const double *factors = x + PARAMETER;
    const double slope = x[SAVED] > 0 ? 1 : exp(x[SAVED] * factors[2]) * factors[0] * factors[2];
    return x[GRAD] * (slope * factors[1]);
}

C10I_DEFINE_LONG_LOOPS(elu, 2, 3)

c10l_status c10i_cpu_elu_backward(const c10l_plan *plan, const c10l_elu_backward_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(elu), .cost = 4};
    const c10l_scalar factors[] = {args->alpha, args->scale, args->input_scale};
    return c10i_elementwise(plan, &loops, factors, 3);
}

/* With e and n as in mish itself, the slope is (n + 4 x e (e + 1) / (n + 2)) / (n + 2). */
VEC_INLINE vec_f32 mish_f32(const vec_f32 *x) {
    const vec_f32 bounded = vec_less_or_second(vec_splat(20), x[SAVED]);
    const vec_f32 e = vec_exp(bounded);
    const vec_f32 n = vec_mul(e, vec_add(e, vec_splat(2)));
    const vec_f32 inverse = vec_div(vec_splat(1), vec_add(n, vec_splat(2)));
    const vec_f32 bend = vec_mul(vec_mul(vec_fma(e, e, e), vec_splat(4)), inverse);
    return vec_mul(x[GRAD], vec_mul(vec_fma(bounded, bend, n), inverse));
}

static inline double mish_f64(const double *x) {
    const double bounded = x[SAVED] > 40 ? 40 : x[SAVED];
    const double e = exp(bounded);
    const double n = e * (e + 2);
    return x[GRAD] * ((n + 4 * e * (e + 1) / (n + 2) * bounded) / (n + 2));
}

C10I_DEFINE_LONG_LOOPS(mish, 2, 0)
C10I_DEFINE_KERNEL(mish_backward, C10I_FLOAT_LOOPS(mish), .cost = 6)

/* SiLU and both kinds of GELU are x times a gate, and their slopes at x and -x add up to 1. So each
 * computes the small one, at -|x|. As in PyTorch an infinite x gives NaN. */
VEC_INLINE vec_f32 times_mirrored_slope(const vec_f32 *x, vec_f32 left_slope) {
    const vec_f32 right_slope = vec_sub(vec_splat(1), left_slope);
    return vec_mul(x[GRAD], vec_select(vec_lt(x[SAVED], vec_zero()), left_slope, right_slope));
}

/* The gradient of x times the gate sigmoid(u(x)), given u(-|x|) and its derivative. */
VEC_INLINE vec_f32 through_sigmoid_gate(const vec_f32 *x, vec_f32 u, vec_f32 u_slope) {
    const vec_f32 e = vec_exp(u);
    const vec_f32 rest = vec_div(vec_splat(1), vec_add(e, vec_splat(1)));
    const vec_f32 gate = vec_mul(e, rest);
    const vec_f32 gated = vec_mul(gate, vec_neg(vec_abs(x[SAVED])));
    return times_mirrored_slope(x, vec_fma(gated, vec_mul(rest, u_slope), gate));
}

static inline double through_sigmoid_gate_f64(const double *x, double u, double u_slope) {
    const double gate = 1 / (1 + exp(-u));
    return x[GRAD] * (gate + gate * (1 - gate) * x[SAVED] * u_slope);
}

VEC_INLINE vec_f32 silu_f32(const vec_f32 *x) {
    return through_sigmoid_gate(x, vec_neg(vec_abs(x[SAVED])), vec_splat(1));
}

static inline double silu_f64(const double *x) {
    return through_sigmoid_gate_f64(x, x[SAVED], 1);
}

C10I_DEFINE_FLOAT_LOOPS(silu, 2, 0)
C10I_DEFINE_KERNEL(silu_backward, C10I_FLOAT_LOOPS(silu), .cost = 6)

/* |x|, but no further than where GELU's tail is zero in float32. */
VEC_INLINE vec_f32 bounded_distance(vec_f32 x) {
    return vec_less_or_second(vec_abs(x), vec_splat(15));
}

VEC_INLINE vec_f32 gelu_f32(const vec_f32 *x) {
    const vec_f32 a = bounded_distance(x[SAVED]);
    const vec_f32 ratio =
        vec_fma(vec_abs(x[SAVED]), vec_splat(-0.398942280F), vec_normal_tail_ratio(a));
    return times_mirrored_slope(x, vec_mul(ratio, vec_gaussian(a)));
}

static inline double gelu_f64(const double *x) {
    const double density = exp(-0.5 * x[SAVED] * x[SAVED]) * (M_2_SQRTPI * M_SQRT1_2 / 2);
    return x[GRAD] * (erfc(-x[SAVED] * M_SQRT1_2) / 2 + x[SAVED] * density);
}

C10I_DEFINE_FLOAT_LOOPS(gelu, 2, 0)

/* The gate (1 + tanh(v)) / 2 is sigmoid(2v), and 2v is LINEAR x + CUBIC x^3. */
#define LINEAR (M_2_SQRTPI * M_SQRT2)
#define CUBIC (0.044715 * LINEAR)

VEC_INLINE vec_f32 gelu_tanh_f32(const vec_f32 *x) {
    const vec_f32 a = bounded_distance(x[SAVED]);
    const vec_f32 square = vec_mul(a, a);
    const vec_f32 u =
        vec_mul(a, vec_fma(square, vec_splat((float)-CUBIC), vec_splat((float)-LINEAR)));
    const vec_f32 u_slope =
        vec_fma(square, vec_splat((float)(3 * CUBIC)), vec_splat((float)LINEAR));
    return through_sigmoid_gate(x, u, u_slope);
}

static inline double gelu_tanh_f64(const double *x) {
    const double square = x[SAVED] * x[SAVED];
    return through_sigmoid_gate_f64(x, x[SAVED] * (LINEAR + CUBIC * square),
                                    LINEAR + 3 * CUBIC * square);
}

C10I_DEFINE_FLOAT_LOOPS(gelu_tanh, 2, 0)

c10l_status c10i_cpu_gelu_backward(const c10l_plan *plan, const c10l_gelu_backward_args *args) {
    static const c10i_loops exact = {C10I_FLOAT_LOOPS(gelu), .cost = 8};
    static const c10i_loops by_tanh = {C10I_FLOAT_LOOPS(gelu_tanh), .cost = 8};
    const bool is_exact = strcmp(args->approximate, "none") == 0;
    return c10i_elementwise(plan, is_exact ? &exact : &by_tanh, NULL, 0);
}
