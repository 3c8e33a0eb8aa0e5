/* The logarithms of probability and of information theory: logit, xlogy, xlog1py and entr. */
#include "cpu/pointwise/long_formula.h"

#include <math.h>

enum { SELF, LOW, HIGH };

/* As in PyTorch, the lower bound wins if the bounds cross. */
VEC_INLINE vec_f32 logit_f32(const vec_f32 *x) {
    const vec_f32 p =
        vec_select(vec_lt(x[SELF], x[LOW]), x[LOW], vec_less_or_second(x[HIGH], x[SELF]));
    return vec_log(vec_div(p, vec_sub(vec_splat(1), p)));
}

static inline double logit_f64(const double *x) {
    const double p = x[SELF] < x[LOW] ? x[LOW] : x[SELF] > x[HIGH] ? x[HIGH] : x[SELF];
    return log(p / (1 - p));
}

C10I_DEFINE_LONG_LOOPS(logit, 1, 2)

c10l_status c10i_cpu_logit(const c10l_plan *plan, const c10l_logit_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(logit), .cost = 8};
    const double low = args->eps.present && args->eps.value >= 0 ? args->eps.value : -INFINITY;
    return c10i_elementwise(plan, &loops, (c10l_scalar[]){*C10L_FLOAT(low), *C10L_FLOAT(1 - low)},
                            2);
}

/* x[0] times a logarithm of x[1]. A factor of 0 cancels all but a NaN in x[1] itself. */
VEC_INLINE vec_f32 times_logarithm(const vec_f32 *x, vec_f32 logarithm) {
    const vec_f32 of_zero = vec_select(vec_eq(x[1], x[1]), vec_zero(), x[1]);
    return vec_select(vec_eq(x[0], vec_zero()), of_zero, vec_mul(x[0], logarithm));
}

VEC_INLINE vec_f32 xlogy_f32(const vec_f32 *x) {
    return times_logarithm(x, vec_log(x[1]));
}

static inline double xlogy_f64(const double *x) {
    return x[0] == 0 && !isnan(x[1]) ? 0 : x[0] * log(x[1]);
}

C10I_DEFINE_LONG_LOOPS(xlogy, 2, 0)
C10I_DEFINE_KERNEL(xlogy_tensor, C10I_FLOAT_LOOPS(xlogy), .cost = 6)

VEC_INLINE vec_f32 xlog1py_f32(const vec_f32 *x) {
    return times_logarithm(x, vec_log1p(x[1]));
}

static inline double xlog1py_f64(const double *x) {
    return x[0] == 0 && !isnan(x[1]) ? 0 : x[0] * log1p(x[1]);
}

C10I_DEFINE_LONG_LOOPS(xlog1py, 2, 0)
C10I_DEFINE_KERNEL(special_xlog1py, C10I_FLOAT_LOOPS(xlog1py), .cost = 8)

VEC_INLINE vec_f32 entropy(vec_f32 x) {
    const vec_f32 inside = xlogy_f32((vec_f32[]){vec_neg(x), x});
    return vec_select(vec_lt(x, vec_zero()), vec_splat(-INFINITY), inside);
}

C10I_DEFINE_LONG_FUNCTION(special_entr, entropy(x),
                          x < 0 ? -INFINITY : xlogy_f64((double[]){-x, x}), .cost = 6)
