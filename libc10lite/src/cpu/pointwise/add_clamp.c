/* The kernel of add_clamp. c10i_elementwise sees to strides, broadcasting, conversions, tails and
 * threads, so only the formula is left. */
#include "cpu/driver/elementwise.h"

#include <c10lite/formulas.h>

/* The terms of the formula: two inputs, then three constants. */
enum { SELF, OTHER, ALPHA, MIN, MAX };

VEC_INLINE vec_f32 add_clamp_f32(const vec_f32 *x) {
    const vec_f32 sum = vec_fma(x[ALPHA], x[OTHER], x[SELF]);
    return vec_minimum(vec_maximum(sum, x[MIN]), x[MAX]);
}

static inline double add_clamp_f64(const double *x) {
    const double sum = x[SELF] + x[ALPHA] * x[OTHER];
    return c10i_minimum_f64(c10i_maximum_f64(sum, x[MIN]), x[MAX]);
}

static inline int64_t add_clamp_int(const int64_t *x) {
    return c10l_int_add_clamp(x[SELF], x[OTHER], x[ALPHA], x[MIN], x[MAX]);
}

C10I_DEFINE_FLOAT_LOOPS(add_clamp, 2, 3)
C10I_DEFINE_INT_LOOPS(add_clamp, 2, 3)

c10l_status c10i_cpu_add_clamp(const c10l_plan *plan, const c10l_add_clamp_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(add_clamp), C10I_INT_LOOPS(add_clamp)};
    return c10i_elementwise(plan, &loops, (c10l_scalar[]){args->alpha, args->min, args->max}, 3);
}
