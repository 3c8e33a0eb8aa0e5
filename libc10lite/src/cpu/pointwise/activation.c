#include "cpu/driver/unary_kernel.h"

#include <math.h>

static inline int64_t relu_int(const int64_t *x) {
    return c10i_max(x[0], 0);
}

C10I_DEFINE_UNARY_LOOPS(relu, vec_greater_or_second(vec_zero(), x), x < 0 ? 0 : x)
C10I_DEFINE_INT_LOOPS(relu, 1, 0)
C10I_DEFINE_KERNEL(relu, C10I_FLOAT_LOOPS(relu), C10I_INT_LOOPS(relu))

C10I_DEFINE_FLOAT_FUNCTION(sigmoid, vec_sigmoid(x), 1 / (1 + exp(-x)), 6)
C10I_DEFINE_FLOAT_FUNCTION(tanh, vec_tanh(x), tanh(x), 6)

/* Far below zero exp(x) is denormal before x exp(x) is, so exp(-30) is factored out there. The
 * bound on x makes -inf give -0. */
VEC_INLINE vec_f32 times_sigmoid(vec_f32 x) {
    const vec_mask far = vec_lt(x, vec_splat(-64));
    const vec_f32 e = vec_exp(vec_select(far, vec_add(x, vec_splat(30)), vec_neg(vec_abs(x))));
    const vec_f32 scale = vec_select(far, vec_splat(9.35762291e-14F), vec_splat(1));
    const vec_f32 scaled = vec_mul(vec_greater_or_second(vec_splat(-200), x), scale);
    const vec_f32 numerator = vec_select(vec_lt(x, vec_zero()), vec_mul(scaled, e), x);
    return vec_div(numerator, vec_fma(e, scale, vec_splat(1)));
}

C10I_DEFINE_FLOAT_FUNCTION(silu, times_sigmoid(x), x == -INFINITY ? -0.0 : x / (1 + exp(-x)), 6)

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

VEC_INLINE vec_f32 elu_f32(const vec_f32 *x) {
    return vec_select(vec_lt(vec_zero(), x[0]), x[0], vec_mul(vec_expm1(x[0]), x[1]));
}

static inline double elu_f64(const double *x) {
    return x[0] > 0 ? x[0] : expm1(x[0]) * x[1];
}

C10I_DEFINE_FLOAT_LOOPS(elu, 1, 1)

c10l_status c10i_cpu_elu(const c10l_plan *plan, const c10l_elu_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(elu), .cost = 4};
    return c10i_elementwise(plan, &loops, &args->alpha, 1);
}

enum { SELF, BETA, THRESHOLD };

/* log(1 + exp(z)) is max(z, 0) + log(1 + exp(-|z|)), which cannot overflow. */
VEC_INLINE vec_f32 softplus_f32(const vec_f32 *x) {
    const vec_f32 z = vec_mul(x[SELF], x[BETA]);
    const vec_f32 bend = vec_log1p(vec_exp(vec_neg(vec_abs(z))));
    const vec_f32 smooth = vec_add(vec_greater_or_second(vec_zero(), z), bend);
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
