/* The fused steps of SGD and Adam. In float32 they round where PyTorch's separate ops do, so that a
 * run follows PyTorch's closely. Half types are computed in float32 and rounded once.
 *
 * Each loop copies its constants and pointers, so that the compiler need not read them again after
 * every store. A term whose factor is 0 is left out, since 0 times infinity would be NaN. */
#include "cpu/driver/cast.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/update.h"
#include "cpu_kernels.h"

#include <c10lite/vec.h>
#include <math.h>

VEC_INLINE vec_f32 constant(double value) {
    return vec_splat((float)value);
}

typedef struct sgd_constants {
    double sign;
    double decay;
    double momentum;
    double undampened;
    double minus_lr;
    bool nesterov;
    bool first_step;
} sgd_constants;

static void sgd_f32(void *const *outputs, const void *input, const void *constants, int64_t count) {
    const sgd_constants c = *(const sgd_constants *)constants;
    const float *grads = input;
    float *params = outputs[0];
    float *velocities = outputs[1];
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const int64_t left = count - i;
        const vec_f32 param = c10i_load_up_to(params + i, left);
        vec_f32 grad = vec_mul(c10i_load_up_to(grads + i, left), constant(c.sign));
        if (c.decay != 0)
            grad = vec_fma(param, constant(c.decay), grad);
        if (c.momentum != 0) {
            const vec_f32 kept =
                vec_mul(c10i_load_up_to(velocities + i, left), constant(c.momentum));
            const vec_f32 velocity =
                c.first_step ? grad : vec_fma(grad, constant(c.undampened), kept);
            c10i_store_up_to(velocities + i, velocity, left);
            grad = c.nesterov ? vec_fma(velocity, constant(c.momentum), grad) : velocity;
        }
        c10i_store_up_to(params + i, vec_fma(grad, constant(c.minus_lr), param), left);
    }
}

static void sgd_f64(void *const *outputs, const void *input, const void *constants, int64_t count) {
    const sgd_constants c = *(const sgd_constants *)constants;
    const double *grads = input;
    double *params = outputs[0];
    double *velocities = outputs[1];
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const double param = params[i];
        double grad = grads[i] * c.sign;
        if (c.decay != 0)
            grad += param * c.decay;
        if (c.momentum != 0) {
            const double kept = velocities[i] * c.momentum;
            const double velocity = c.first_step ? grad : kept + grad * c.undampened;
            velocities[i] = velocity;
            grad = c.nesterov ? grad + velocity * c.momentum : velocity;
        }
        params[i] = param + grad * c.minus_lr;
    }
}

c10l_status c10i_cpu_sgd_step(const c10l_plan *plan, const c10l_sgd_step_args *args) {
    const sgd_constants constants = {
        .sign = args->maximize ? -1 : 1,
        .decay = args->weight_decay,
        .momentum = args->momentum,
        .undampened = 1 - args->dampening,
        .minus_lr = -args->lr,
        .nesterov = args->nesterov,
        .first_step = args->first_step,
    };
    return c10i_run_update(plan, args->grad, &(c10i_update_job){sgd_f32, sgd_f64, &constants, 2});
}

typedef struct adam_constants {
    double sign;
    double coupled_decay;
    double shrinkage; /* of the parameter, by decoupled decay */

    /* The mean moves by `weight` times its gap to the gradient, from the end that is nearer. */
    double weight;
    bool from_grad;

    double beta2;
    double square_weight;
    double root_correction;
    double eps;
    double minus_step_size;
    bool amsgrad;
} adam_constants;

static void adam_f32(void *const *outputs, const void *input, const void *constants,
                     int64_t count) {
    const adam_constants c = *(const adam_constants *)constants;
    const float *grads = input;
    float *params = outputs[0];
    float *means = outputs[1];
    float *squares = outputs[2];
    float *peaks = outputs[3];
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const int64_t left = count - i;
        const vec_f32 param = vec_mul(c10i_load_up_to(params + i, left), constant(c.shrinkage));
        vec_f32 grad = vec_mul(c10i_load_up_to(grads + i, left), constant(c.sign));
        if (c.coupled_decay != 0)
            grad = vec_fma(param, constant(c.coupled_decay), grad);

        vec_f32 mean = c10i_load_up_to(means + i, left);
        mean = vec_fma(constant(c.weight), vec_sub(grad, mean), c.from_grad ? grad : mean);
        c10i_store_up_to(means + i, mean, left);

        vec_f32 square = vec_mul(c10i_load_up_to(squares + i, left), constant(c.beta2));
        square = vec_fma(vec_mul(constant(c.square_weight), grad), grad, square);
        c10i_store_up_to(squares + i, square, left);
        if (c.amsgrad) {
            square = vec_maximum(c10i_load_up_to(peaks + i, left), square);
            c10i_store_up_to(peaks + i, square, left);
        }

        const vec_f32 root = vec_div(vec_sqrt(square), constant(c.root_correction));
        const vec_f32 push = vec_mul(constant(c.minus_step_size), mean);
        c10i_store_up_to(params + i, vec_add(param, vec_div(push, vec_add(root, constant(c.eps)))),
                         left);
    }
}

static void adam_f64(void *const *outputs, const void *input, const void *constants,
                     int64_t count) {
    const adam_constants c = *(const adam_constants *)constants;
    const double *grads = input;
    double *params = outputs[0];
    double *means = outputs[1];
    double *squares = outputs[2];
    double *peaks = outputs[3];
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const double param = params[i] * c.shrinkage;
        double grad = grads[i] * c.sign;
        if (c.coupled_decay != 0)
            grad += param * c.coupled_decay;

        const double mean = (c.from_grad ? grad : means[i]) + c.weight * (grad - means[i]);
        means[i] = mean;

        double square = squares[i] * c.beta2 + c.square_weight * grad * grad;
        squares[i] = square;
        if (c.amsgrad) {
            const double peak = peaks[i];
            const double larger = peak > square ? peak : square;
            square = peak == peak ? larger : peak; /* c10i_maximum_f64 would not be vectorized */
            peaks[i] = square;
        }

        params[i] = param + c.minus_step_size * mean / (sqrt(square) / c.root_correction + c.eps);
    }
}

c10l_status c10i_cpu_adam_step(const c10l_plan *plan, const c10l_adam_step_args *args) {
    const double step = (double)args->step;
    const bool from_grad = args->beta1 <= 0.5;
    const adam_constants constants = {
        .sign = args->maximize ? -1 : 1,
        .coupled_decay = args->decoupled ? 0 : args->weight_decay,
        .shrinkage = args->decoupled ? 1 - args->lr * args->weight_decay : 1,
        .weight = from_grad ? -args->beta1 : 1 - args->beta1,
        .from_grad = from_grad,
        .beta2 = args->beta2,
        .square_weight = 1 - args->beta2,
        .root_correction = sqrt(1 - pow(args->beta2, step)),
        .eps = args->eps,
        .minus_step_size = -args->lr / (1 - pow(args->beta1, step)),
        .amsgrad = args->max_exp_avg_sq != C10L_NONE,
    };
    return c10i_run_update(plan, args->grad, &(c10i_update_job){adam_f32, adam_f64, &constants, 4});
}
