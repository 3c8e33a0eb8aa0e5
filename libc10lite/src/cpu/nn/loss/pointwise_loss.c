/* The elementwise losses, before any reduction: the squared error with its gradient, and the binary
 * cross entropy of logits. */
#include "cpu/driver/elementwise.h"

#include <math.h>

enum { INPUT, TARGET, POS_WEIGHT };

VEC_INLINE vec_f32 squared_error_f32(const vec_f32 *x) {
    const vec_f32 error = vec_sub(x[INPUT], x[TARGET]);
    return vec_mul(error, error);
}

static inline double squared_error_f64(const double *x) {
    return (x[INPUT] - x[TARGET]) * (x[INPUT] - x[TARGET]);
}

C10I_DEFINE_FLOAT_LOOPS(squared_error, 2, 0)
C10I_DEFINE_KERNEL(native_mse_loss, C10I_FLOAT_LOOPS(squared_error))

enum { GRAD = TARGET + 1 };

VEC_INLINE vec_f32 squared_error_gradient_f32(const vec_f32 *x) {
    const vec_f32 error = vec_sub(x[INPUT], x[TARGET]);
    return vec_mul(vec_add(error, error), x[GRAD]);
}

static inline double squared_error_gradient_f64(const double *x) {
    return 2 * (x[INPUT] - x[TARGET]) * x[GRAD];
}

C10I_DEFINE_FLOAT_LOOPS(squared_error_gradient, 3, 0)
C10I_DEFINE_KERNEL(native_mse_loss_backward, C10I_FLOAT_LOOPS(squared_error_gradient))

/* softplus(x) is max(x, 0) + log(1 + exp(-|x|)). No term can overflow, and none cancels another, so
 * the small loss of a confident logit keeps its digits. */
VEC_INLINE vec_f32 weighted_entropy_f32(const vec_f32 *x) {
    const vec_f32 log_term = vec_log1p(vec_exp(vec_neg(vec_abs(x[INPUT]))));
    const vec_f32 if_negative = vec_add(vec_greater_or_second(x[INPUT], vec_zero()), log_term);
    const vec_f32 if_positive = vec_sub(log_term, vec_less_or_second(x[INPUT], vec_zero()));
    return vec_fma(vec_sub(vec_splat(1), x[TARGET]), if_negative,
                   vec_mul(vec_mul(x[POS_WEIGHT], x[TARGET]), if_positive));
}

static inline double weighted_entropy_f64(const double *x) {
    const double log_term = log1p(exp(-fabs(x[INPUT])));
    const double if_negative = log_term + (x[INPUT] > 0 ? x[INPUT] : 0);
    const double if_positive = log_term - (x[INPUT] < 0 ? x[INPUT] : 0);
    return (1 - x[TARGET]) * if_negative + x[POS_WEIGHT] * x[TARGET] * if_positive;
}

VEC_INLINE vec_f32 entropy_f32(const vec_f32 *x) {
    return weighted_entropy_f32((vec_f32[]){x[INPUT], x[TARGET], vec_splat(1)});
}

static inline double entropy_f64(const double *x) {
    return weighted_entropy_f64((double[]){x[INPUT], x[TARGET], 1});
}

C10I_DEFINE_FLOAT_LOOPS(weighted_entropy, 3, 0)
C10I_DEFINE_FLOAT_LOOPS(entropy, 2, 0)

c10l_status c10i_cpu_native_binary_cross_entropy_with_logits(
    const c10l_plan *plan, const c10l_native_binary_cross_entropy_with_logits_args *args) {
    static const c10i_loops plain = {C10I_FLOAT_LOOPS(entropy), .cost = 12};
    static const c10i_loops weighted = {C10I_FLOAT_LOOPS(weighted_entropy), .cost = 12};
    return c10i_elementwise(plan, args->pos_weight == C10L_NONE ? &plain : &weighted, NULL, 0);
}
