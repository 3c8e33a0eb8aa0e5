/* The elementwise losses, before any reduction: the squared error, Huber's, and the binary cross
 * entropy of logits and of probabilities. */
#include "cpu/create/sample.h"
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

/* As in PyTorch, these bounds keep the loss and the gradient of a probability of 0 or 1 finite. */
static const float least_log = -100;
static const double least_variance = 1e-12;

VEC_INLINE vec_f32 chance_entropy_f32(const vec_f32 *x) {
    const vec_f32 least = vec_splat(least_log);
    const vec_f32 log_yes = vec_greater_or_second(vec_log(x[INPUT]), least);
    const vec_f32 log_no = vec_greater_or_second(vec_log1p(vec_neg(x[INPUT])), least);
    return vec_sub(vec_mul(vec_sub(x[TARGET], vec_splat(1)), log_no), vec_mul(x[TARGET], log_yes));
}

static inline double chance_entropy_f64(const double *x) {
    return (x[TARGET] - 1) * fmax(log1p(-x[INPUT]), least_log) -
           x[TARGET] * fmax(log(x[INPUT]), least_log);
}

C10I_DEFINE_FLOAT_LOOPS(chance_entropy, 2, 0)

c10l_status
c10i_cpu_native_binary_cross_entropy(const c10l_plan *plan,
                                     const c10l_native_binary_cross_entropy_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(chance_entropy), .cost = 12};
    C10I_TRY(c10i_check_elements(args->input, 1, "each input must be from 0 to 1"));
    C10I_TRY(c10i_check_elements(args->target, 1, "each target must be from 0 to 1"));
    return c10i_elementwise(plan, &loops, NULL, 0);
}

VEC_INLINE vec_f32 chance_entropy_gradient_f32(const vec_f32 *x) {
    const vec_f32 variance = vec_mul(x[INPUT], vec_sub(vec_splat(1), x[INPUT]));
    return vec_div(vec_mul(x[GRAD], vec_sub(x[INPUT], x[TARGET])),
                   vec_greater_or_second(variance, vec_splat((float)least_variance)));
}

static inline double chance_entropy_gradient_f64(const double *x) {
    const double variance = x[INPUT] * (1 - x[INPUT]);
    return x[GRAD] * (x[INPUT] - x[TARGET]) /
           (variance > least_variance ? variance : least_variance);
}

C10I_DEFINE_FLOAT_LOOPS(chance_entropy_gradient, 3, 0)
C10I_DEFINE_KERNEL(native_binary_cross_entropy_backward, C10I_FLOAT_LOOPS(chance_entropy_gradient))

/* The constants of Huber's loss, which follow its inputs. */
enum { BEND, CURVATURE, SLOPE };

VEC_INLINE vec_f32 huber_f32(const vec_f32 *x) {
    const vec_f32 *shape = x + TARGET + 1;
    const vec_f32 distance = vec_abs(vec_sub(x[INPUT], x[TARGET]));
    const vec_f32 inner =
        vec_mul(vec_mul(distance, shape[CURVATURE]), vec_mul(distance, vec_splat(0.5F)));
    const vec_f32 outer = vec_mul(vec_fma(shape[BEND], vec_splat(-0.5F), distance), shape[SLOPE]);
    return vec_select(vec_lt(distance, shape[BEND]), inner, outer);
}

static inline double huber_f64(const double *x) {
    const double *shape = x + TARGET + 1;
    const double distance = fabs(x[INPUT] - x[TARGET]);
    return distance < shape[BEND] ? distance * shape[CURVATURE] * (distance / 2)
                                  : (distance - shape[BEND] / 2) * shape[SLOPE];
}

C10I_DEFINE_FLOAT_LOOPS(huber, 2, 3)

c10l_status c10i_cpu_native_huber_loss(const c10l_plan *plan,
                                       const c10l_native_huber_loss_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(huber)};
    const c10l_scalar shape[] = {*C10L_FLOAT(args->bend), *C10L_FLOAT(args->curvature),
                                 *C10L_FLOAT(args->slope)};
    return c10i_elementwise(plan, &loops, shape, C10I_COUNT_OF(shape));
}

VEC_INLINE vec_f32 huber_gradient_f32(const vec_f32 *x) {
    const vec_f32 *shape = x + GRAD + 1;
    const vec_f32 error = vec_sub(x[INPUT], x[TARGET]);
    return vec_mul(x[GRAD], vec_select(vec_lt(shape[BEND], vec_abs(error)),
                                       vec_times_sign(shape[SLOPE], error),
                                       vec_mul(error, shape[CURVATURE])));
}

static inline double huber_gradient_f64(const double *x) {
    const double *shape = x + GRAD + 1;
    const double error = x[INPUT] - x[TARGET];
    return x[GRAD] *
           (fabs(error) > shape[BEND] ? copysign(shape[SLOPE], error) : error * shape[CURVATURE]);
}

C10I_DEFINE_FLOAT_LOOPS(huber_gradient, 3, 3)

c10l_status c10i_cpu_native_huber_loss_backward(const c10l_plan *plan,
                                                const c10l_native_huber_loss_backward_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(huber_gradient)};
    const c10l_scalar shape[] = {*C10L_FLOAT(args->bend), *C10L_FLOAT(args->curvature),
                                 *C10L_FLOAT(args->slope)};
    return c10i_elementwise(plan, &loops, shape, C10I_COUNT_OF(shape));
}
