/* glu and its gradient, as elementwise loops over the halves of a tensor. */
#include "cpu/driver/elements.h"
#include "cpu/pointwise/long_formula.h"
#include "tensor/iter.h"

#include <math.h>

/* The terms are a gate, what it lets through, and for the gate's own gradient, that of the result.
 */
enum { GATE, VALUE, GRAD };

VEC_INLINE vec_f32 gated_f32(const vec_f32 *x) {
    return vec_mul(x[VALUE], vec_sigmoid(x[GATE]));
}

static inline double gated_f64(const double *x) {
    return x[VALUE] / (1 + exp(-x[GATE]));
}

C10I_DEFINE_LONG_LOOPS(gated, 2, 0)
static const c10i_loops gated_loops = {C10I_FLOAT_LOOPS(gated), .cost = 6};

/* The slope of the sigmoid is e / (1 + e)^2 for e = exp(-|x|), in which nothing cancels. */
VEC_INLINE vec_f32 by_gate_f32(const vec_f32 *x) {
    const vec_f32 e = vec_exp(vec_neg(vec_abs(x[GATE])));
    const vec_f32 sum = vec_add(e, vec_splat(1));
    return vec_mul(vec_mul(vec_div(e, vec_mul(sum, sum)), x[VALUE]), x[GRAD]);
}

static inline double by_gate_f64(const double *x) {
    const double e = exp(-fabs(x[GATE]));
    return e / ((1 + e) * (1 + e)) * x[VALUE] * x[GRAD];
}

C10I_DEFINE_LONG_LOOPS(by_gate, 3, 0)
static const c10i_loops by_gate_loops = {C10I_FLOAT_LOOPS(by_gate), .cost = 6};

/* The elements of a tensor from some index of the halved dimension on. */
typedef struct part {
    const c10l_tensor *tensor;
    int64_t start;
} part;

/* Runs the loops over parts with the shape of `half`. The first is the result. */
static c10l_status run_on_parts(const c10i_loops *loops, c10l_dtype dtype, const c10l_tensor *half,
                                int64_t dim, const part *parts, int count) {
    c10l_plan plan = {.dtype = dtype, .result_dtype = dtype};
    c10i_iter_start(&plan.iter, half->sizes, half->ndim);
    for (int k = 0; k < count; k++) {
        const c10l_tensor *tensor = parts[k].tensor;
        C10I_TRY(c10i_check_among(tensor->dtype, C10I_CPU_FLOATS));
        char *data = c10i_element_at(tensor, parts[k].start * tensor->strides[dim]);
        c10i_iter_add_strided(&plan.iter, data, tensor->dtype, tensor->strides, tensor->ndim);
    }
    c10i_iter_simplify(&plan.iter);
    return c10i_elementwise(&plan, loops, NULL, 0);
}

c10l_status c10i_cpu_glu(const c10l_plan *plan, const c10l_glu_args *args) {
    const c10l_tensor *out = plan->outputs[0];
    const part parts[] = {{out}, {args->self, out->sizes[args->dim]}, {args->self}};
    return run_on_parts(&gated_loops, plan->dtype, out, args->dim, parts, 3);
}

c10l_status c10i_cpu_glu_backward(const c10l_plan *plan, const c10l_glu_backward_args *args) {
    const c10l_tensor *grad = args->grad_output;
    const int64_t middle = grad->sizes[args->dim];
    const part gates = {args->self, middle};
    const part of_values[] = {{plan->outputs[0]}, gates, {grad}};
    const part of_gates[] = {{plan->outputs[0], middle}, gates, {args->self}, {grad}};
    C10I_TRY(run_on_parts(&gated_loops, plan->dtype, grad, args->dim, of_values, 3));
    return run_on_parts(&by_gate_loops, plan->dtype, grad, args->dim, of_gates, 4);
}
