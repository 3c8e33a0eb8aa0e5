/* Decides for each output whether a kernel writes to the caller's tensor or to a new one. */
#include "ops/core/planner.h"

#include "dispatch/boxing.h"
#include "ops/shape/copy.h"
#include "tensor/iter.h"
#include "tensor/overlap.h"

static c10l_status check_fit(const c10l_tensor *target, const int64_t *sizes, int64_t ndim,
                             c10l_dtype dtype, bool may_resize) {
    if (!c10l_can_cast(dtype, target->dtype))
        return c10l_fail(C10L_ERROR_RUNTIME, "result type %s can't be cast to the output type %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(target->dtype));
    if (!may_resize && !c10i_has_shape(target, sizes, ndim))
        return c10l_fail(
            C10L_ERROR_RUNTIME,
            "the result has shape %s, which the written-to tensor of shape %s cannot take",
            c10i_format_ints(sizes, ndim).chars, c10i_format_shape(target).chars);
    return C10L_OK;
}

c10l_status c10i_check_target(const c10l_tensor *target, const int64_t *sizes, int64_t ndim,
                              c10l_dtype dtype, bool may_resize) {
    C10I_TRY(c10i_check_writable(target, false));
    return check_fit(target, sizes, ndim, dtype, may_resize);
}

static c10l_status add_output(c10l_plan *plan, c10l_tensor *output) {
    C10I_TRY(c10i_status_of(output));
    C10I_ASSERT(plan->output_count < C10L_MAX_OUTPUTS);
    plan->outputs[plan->output_count++] = output;
    return C10L_OK;
}

/* Whether any argument but the target's own `out` may share memory with it. */
static bool overlaps_an_argument(const c10i_planner *planner, const c10l_tensor *target) {
    const c10l_schema *schema = planner->call->op->schema;
    for (int32_t i = 0; i < schema->param_count; i++) {
        const c10l_value value = c10i_call_arg(planner->call, i);
        const bool is_out = planner->may_resize && (schema->params[i].flags & C10L_PARAM_WRITTEN);
        int32_t count;
        c10l_tensor *const *tensors = c10i_value_tensors(&value, &count);
        for (int32_t k = 0; k < count; k++) {
            if (tensors[k] != C10L_NONE && !(is_out && tensors[k] == target) &&
                c10i_may_overlap(tensors[k], target))
                return true;
        }
    }
    return false;
}

c10l_status c10i_declare_output(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                c10l_dtype dtype) {
    c10l_plan *plan = &planner->plan;
    c10l_tensor *target = planner->targets[plan->output_count];
    if (target) {
        C10I_TRY(c10i_check_target(target, sizes, ndim, dtype, planner->may_resize));
        if (target->contiguous && target->dtype == dtype && c10i_has_shape(target, sizes, ndim) &&
            !overlaps_an_argument(planner, target))
            return add_output(plan, target);
    }
    return add_output(plan, c10i_tensor_new(sizes, ndim, dtype, plan->device));
}

c10l_status c10i_declare_uncast_output(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                       c10l_dtype dtype) {
    const c10l_tensor *target = planner->targets[planner->plan.output_count];
    if (target && target->dtype != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected `out` to have dtype %s, but it has %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(target->dtype));
    return c10i_declare_output(planner, sizes, ndim, dtype);
}

c10l_status c10i_declare_update(c10i_planner *planner, const c10l_tensor *self) {
    c10l_plan *plan = &planner->plan;
    c10l_tensor *target = planner->targets[plan->output_count];
    if (target == self) {
        C10I_TRY(c10i_check_writable(target, false));
        return add_output(plan, target);
    }
    if (target || planner->row_major)
        return c10i_declare_uncast_output(planner, self->sizes, self->ndim, self->dtype);
    return add_output(plan, c10i_new_like(self, self->dtype, plan->device));
}

c10l_status c10i_declare_ordered_output(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                        const int8_t *order, c10l_dtype dtype) {
    c10l_plan *plan = &planner->plan;
    if (planner->targets[plan->output_count])
        return c10i_declare_uncast_output(planner, sizes, ndim, dtype);
    return add_output(plan, c10i_tensor_new_ordered(sizes, ndim, order, dtype, plan->device));
}

static c10l_tensor *new_in_input_order(const c10i_shape *shape, c10l_tensor *const *inputs,
                                       int count, c10i_planner *planner) {
    c10l_plan *plan = &planner->plan;
    bool all_contiguous = true;
    for (int i = 0; i < count; i++)
        all_contiguous &= inputs[i]->contiguous;
    if (all_contiguous || planner->row_major)
        return c10i_tensor_new(shape->sizes, shape->ndim, plan->result_dtype, plan->device);

    int8_t order[C10L_MAX_DIMS];
    c10i_iter_start(&plan->iter, shape->sizes, shape->ndim);
    for (int i = 0; i < count; i++)
        c10i_iter_add(&plan->iter, inputs[i]);
    c10i_iter_order(&plan->iter, order);
    return c10i_tensor_new_ordered(shape->sizes, shape->ndim, order, plan->result_dtype,
                                   plan->device);
}

/* Each element is read before it is written, so an input may be the target itself. Any other
 * overlap would let a write reach an input that has yet to be read. */
static bool can_write_directly(const c10l_tensor *target, const c10i_shape *shape,
                               c10l_tensor *const *inputs, int count) {
    for (int i = 0; i < count; i++) {
        if (c10i_may_overlap(target, inputs[i]) &&
            (!c10i_same_elements(target, inputs[i]) || c10i_may_overlap_itself(target)))
            return false;
    }
    return c10i_has_shape(target, shape->sizes, shape->ndim);
}

static c10l_status declare_mapped(c10i_planner *planner, const c10i_shape *shape,
                                  c10l_tensor *const *inputs, int count) {
    c10l_plan *plan = &planner->plan;
    c10l_tensor *output = planner->targets[0];
    if (output) {
        C10I_TRY(c10i_check_writable(output, planner->writes_one_value));
        C10I_TRY(
            check_fit(output, shape->sizes, shape->ndim, plan->result_dtype, planner->may_resize));
    }
    if (!output || !can_write_directly(output, shape, inputs, count))
        output = new_in_input_order(shape, inputs, count, planner);
    C10I_TRY(add_output(plan, output));

    c10i_iter_start(&plan->iter, shape->sizes, shape->ndim);
    c10i_iter_add(&plan->iter, output);
    planner->is_elementwise = true;
    plan->zero_dim_operands = 0;
    for (int i = 0; i < count; i++) {
        c10i_iter_add(&plan->iter, inputs[i]);
        plan->zero_dim_operands |= (uint32_t)(inputs[i]->ndim == 0) << (i + 1);
        plan->host_operands |= (uint32_t)(inputs[i]->device != plan->device) << (i + 1);
    }
    c10i_iter_simplify(&plan->iter);
    return C10L_OK;
}

/* Whether each input is contiguous with the first one's shape, or is 0-d. */
C10I_INLINE bool are_alike_and_flat(c10l_tensor *const *inputs, int count) {
    const c10l_tensor *first = inputs[0];
    for (int i = 1; i < count; i++) {
        if (inputs[i]->ndim > 0 && !(inputs[i]->contiguous && c10i_same_shape(inputs[i], first)))
            return false;
    }
    return first->contiguous && first->numel > 1;
}

/* What declare_mapped comes to for those, in a fraction of its time. */
C10I_INLINE c10l_status declare_flat(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    c10l_plan *plan = &planner->plan;
    const c10l_tensor *first = inputs[0];
    C10I_TRY(add_output(
        plan, c10i_tensor_new(first->sizes, first->ndim, plan->result_dtype, plan->device)));
    c10l_iter *iter = &plan->iter;
    iter->ndim = 1;
    iter->operand_count = count + 1;
    iter->numel = iter->sizes[0] = first->numel;
    planner->is_elementwise = true;
    plan->zero_dim_operands = 0;
    _Pragma("GCC unroll 3") for (int k = 0; k <= count; k++) {
        const c10l_tensor *operand = k == 0 ? plan->outputs[0] : inputs[k - 1];
        iter->data[k] = operand->data;
        iter->dtypes[k] = operand->dtype;
        iter->strides[0][k] = c10i_item_size(operand->dtype);
        if (operand->ndim == 0) { /* only such a one can be on another device */
            iter->strides[0][k] = 0;
            plan->zero_dim_operands |= 1U << k;
            plan->host_operands |= (uint32_t)(operand->device != plan->device) << k;
        }
    }
    return C10L_OK;
}

/* Apart, so that the flat case needs none of its stack and registers. */
static __attribute__((noinline)) c10l_status declare_broadcast(c10i_planner *planner,
                                                               c10l_tensor *const *inputs,
                                                               int count) {
    c10i_shape shape;
    shape.ndim = 0;
    for (int i = 0; i < count; i++)
        C10I_TRY(c10i_broadcast(&shape, inputs[i]->sizes, inputs[i]->ndim));
    return declare_mapped(planner, &shape, inputs, count);
}

c10l_status c10i_declare_elementwise(c10i_planner *planner, c10l_tensor *const *inputs, int count,
                                     c10l_dtype dtype, c10l_dtype result_dtype) {
    planner->plan.dtype = dtype;
    planner->plan.result_dtype = result_dtype;
    if (planner->targets[0] || count == 0 || !are_alike_and_flat(inputs, count))
        return declare_broadcast(planner, inputs, count);
    /* The usual count gets a copy with no loop. */
    return count == 2 ? declare_flat(planner, inputs, 2) : declare_flat(planner, inputs, count);
}

c10l_status c10i_declare_overwrite(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    const c10l_tensor *self = planner->targets[0];
    c10i_shape shape;
    shape.ndim = 0;
    C10I_TRY(c10i_broadcast(&shape, self->sizes, self->ndim));
    for (int i = 0; i < count; i++)
        C10I_TRY(c10i_broadcast(&shape, inputs[i]->sizes, inputs[i]->ndim));
    planner->plan.dtype = self->dtype;
    planner->plan.result_dtype = self->dtype;
    return declare_mapped(planner, &shape, inputs, count);
}
