/* The two dispatcher kernels behind every built-in op: one plans and calls the device's kernel, the
 * other runs a composite. Both end by delivering results to the caller's `self` or `out`. */
#include "device/stream.h"
#include "dispatch/boxing.h"
#include "dispatch/call_device.h"
#include "dispatch/dispatch.h"
#include "ops/core/ambient.h"
#include "ops/core/deliver.h"
#include "ops/core/planner.h"
#include "ops/core/transfer.h"
#include "ops/shape/copy.h"
#include "tensor/overlap.h"
#include "thread/state.h"

static const c10i_builtin_op *description_of(const c10i_call *call) {
    return &c10i_builtin_ops[call->op - c10i_ops];
}

static c10l_status device_of_call(const c10i_call *call, c10l_device *device) {
    *device = C10L_CPU;
    const bool cpu_only = (call->tensor_keys & C10I_BACKEND_KEYS) == C10L_KEY_BIT(C10L_KEY_CPU);
    return cpu_only ? C10L_OK : c10i_find_device(call, device);
}

/* The written arguments in order, and then NULLs. The generator checks that there is room. */
C10I_INLINE void find_targets(const c10i_call *call, c10l_tensor **targets, int room) {
    const c10l_schema *schema = call->op->schema;
    for (int i = 0; i < room; i++)
        targets[i] = NULL;
    for (int32_t i = 0, found = 0; call->op->writes && i < schema->param_count; i++) {
        if (schema->params[i].flags & C10L_PARAM_WRITTEN) {
            C10I_ASSERT(found < room);
            targets[found++] = c10i_call_arg(call, i).tensor;
        }
    }
}

/* Only an elementwise kernel takes 0-d CPU tensors as they are. For any other they are moved. */
static c10l_status move_host_arguments(const c10i_call *call, void *args, c10l_device device) {
    const c10l_schema *schema = call->op->schema;
    for (int32_t i = 0; i < schema->param_count; i++) {
        const c10l_value value = c10i_call_arg(call, i);
        int32_t count;
        c10l_tensor *const *tensors = c10i_value_tensors(&value, &count);
        for (int32_t k = 0; k < count; k++) {
            if (tensors[k] == C10L_NONE || tensors[k]->device != C10L_CPU)
                continue;
            if (value.tag == C10L_TAG_TENSOR_LIST)
                return C10L_DECLINED;
            c10l_tensor **field = (c10l_tensor **)((char *)args + call->op->offsets[i]);
            *field = c10l_defer(c10i_uploaded(tensors[k], device));
            C10I_TRY(c10i_status_of(*field));
        }
    }
    return C10L_OK;
}

static c10l_status launch_on_accelerator(c10i_planner *planner, c10l_device_kernel kernel,
                                         const void *args) {
    c10l_plan *plan = &planner->plan;
    const c10i_call *call = planner->call;
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(c10i_stream_on(plan->device), &queue));
    plan->stream = queue.handle;
    if (planner->is_elementwise || !(call->tensor_keys & C10L_KEY_BIT(C10L_KEY_CPU)))
        return kernel(plan, args);
    C10L_SCOPED(c10l_scope_begin());
    c10i_args_buffer moved;
    memcpy(&moved, args, description_of(call)->args_size);
    C10I_TRY(move_host_arguments(call, &moved, plan->device));
    return kernel(plan, &moved);
}

static c10l_status launch(c10i_planner *planner, int kernel_index, const void *args) {
    const c10l_plan *plan = &planner->plan;
    const c10l_device_type type = c10i_device_type(plan->device);
    bool has_elements = false;
    for (int32_t i = 0; i < plan->output_count; i++)
        has_elements |= plan->outputs[i]->numel > 0;
    if (type == C10L_DEVICE_TYPE_META || !has_elements)
        return C10L_OK;
    /* Acquire: pairs with the store in set_kernel. */
    const c10l_device_kernel kernel =
        atomic_load_explicit(&c10i_device_kernels[kernel_index][type], memory_order_acquire);
    if (!kernel)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "no kernel for tensors on %s",
                         c10i_format_device(plan->device).chars);
    if (type == C10L_DEVICE_TYPE_CPU)
        return kernel(plan, args);
    const c10l_status status = launch_on_accelerator(planner, kernel, args);
    return status == C10L_DECLINED ? status : c10i_backend_status(status);
}

static c10l_status plan_and_launch(c10i_call *call, void *args) {
    const c10i_builtin_op *op = description_of(call);
    c10i_planner planner; /* not zeroed, since the iterator in it is large */
    c10l_plan *plan = &planner.plan;
    C10I_TRY(device_of_call(call, &plan->device));
    plan->dtype = C10L_DTYPE_AUTO;
    plan->output_count = 0;
    plan->host_operands = 0;
    planner.writes_one_value = false;
    planner.row_major = false;
    planner.is_elementwise = false;
    planner.call = call;
    planner.may_resize = op->form == C10I_FORM_OUT;
    find_targets(call, planner.targets, C10L_MAX_OUTPUTS);

    c10l_status status = c10i_shape_functions[op->kernel_index](&planner, args);
    for (int32_t i = 0; planner.may_resize && status == C10L_OK && i < plan->output_count; i++)
        status = c10i_check_can_grow(planner.targets[i], plan->outputs[i]);
    if (status == C10L_OK)
        status = launch(&planner, op->kernel_index, args);
    if (status == C10L_OK && call->op->writes)
        status = c10i_deliver(planner.targets, plan->outputs, plan->output_count);
    for (int32_t i = 0; i < plan->output_count; i++) {
        C10I_ASSERT(planner.targets[i] || i < op->result_count);
        if (!planner.targets[i])
            call->results[i] = c10i_tensor_value(plan->outputs[i]);
        else if (plan->outputs[i] != planner.targets[i])
            c10l_release(plan->outputs[i]);
    }
    if (status != C10L_DECLINED)
        return status;
    c10i_values_clear(call->results, call->op->schema->result_count);
    call->device = plan->device;
    return c10i_run_fallback(call);
}

/* A dtype or a device that was left open is that of `out`, and one that was given must be. */
static c10l_status settle_options(const c10i_call *call, void *args) {
    const c10l_schema *schema = call->op->schema;
    const c10l_tensor *out = c10i_call_arg(call, schema->param_count - schema->result_count).tensor;
    for (int32_t i = 0; i < schema->param_count; i++) {
        void *field = (char *)args + call->op->offsets[i];
        if (schema->params[i].type == C10L_TYPE_DEVICE && *(c10l_device *)field == C10L_DEVICE_AUTO)
            *(c10l_device *)field = out->device;
        if (schema->params[i].type != C10L_TYPE_DTYPE)
            continue;
        c10l_dtype *dtype = field;
        if (*dtype != C10L_DTYPE_AUTO && *dtype != out->dtype)
            return c10l_fail(C10L_ERROR_RUNTIME, "expected `out` to have dtype %s, but it has %s",
                             c10l_dtype_name(*dtype), c10l_dtype_name(out->dtype));
        *dtype = out->dtype;
    }
    return C10L_OK;
}

static c10l_status compose(c10i_call *call, void *args) {
    const c10i_builtin_op *op = description_of(call);
    /* In linalg, `dtype` is what the input is converted to, and not that of the result. */
    if (op->form == C10I_FORM_OUT && strncmp(call->op->short_name, "linalg_", 7) != 0)
        C10I_TRY(settle_options(call, args));
    /* Early, since the work may have an effect of its own, such as a random draw. */
    if (op->form == C10I_FORM_INPLACE)
        C10I_TRY(c10i_check_writable(c10i_call_arg(call, 0).tensor, false));
    C10I_TRY(c10i_composites[op->composite_index](args, call->results));
    if (op->form == C10I_FORM_PLAIN)
        return C10L_OK;

    c10l_device device;
    c10l_tensor *targets[C10L_MAX_RESULTS];
    C10I_TRY(device_of_call(call, &device));
    find_targets(call, targets, C10L_MAX_RESULTS);
    for (int32_t i = 0; i < op->result_count; i++) {
        const c10l_tensor *result = call->results[i].tensor;
        C10I_TRY(c10i_check_target(targets[i], result->sizes, result->ndim, result->dtype,
                                   op->form == C10I_FORM_OUT));
    }
    c10l_tensor *results[C10L_MAX_RESULTS];
    for (int32_t i = 0; i < op->result_count; i++) {
        results[i] = call->results[i].tensor;
        call->results[i] = (c10l_value){0};
    }
    const c10l_status status = c10i_deliver(targets, results, op->result_count);
    for (int32_t i = 0; i < op->result_count; i++)
        c10l_release(results[i]);
    return status;
}

static __attribute__((noinline)) c10l_status unbox_and_run(c10i_call *call,
                                                           c10l_status (*run)(c10i_call *,
                                                                              void *)) {
    c10i_args_buffer args;
    c10i_unbox(call->op, call->values, &args);
    return run(call, &args);
}

static c10l_status run_planned(c10i_call *call) {
    return call->args ? plan_and_launch(call, call->args) : unbox_and_run(call, plan_and_launch);
}

static c10l_status run_composite(c10i_call *call) {
    return call->args ? compose(call, call->args) : unbox_and_run(call, compose);
}

static c10i_kernel planned_kernel = {.name = "built-in kernel", .builtin = run_planned};
static c10i_kernel shape_only_kernel = {.name = "shape function", .builtin = run_planned};
static c10i_kernel composite_kernel = {
    .name = "built-in composite", .is_composite = true, .builtin = run_composite};

void c10i_publish_builtin_ops(void) {
    for (int i = 0; i < c10i_param_count; i++)
        c10i_params[i] = c10i_distinct_params[c10i_param_lists[i]];
    for (int i = 0; i < c10i_op_count; i++) {
        const c10i_builtin_op *description = &c10i_builtin_ops[i];
        c10i_schemas[i] = (c10l_schema){
            .name = &c10i_op_texts[description->name],
            .text = &c10i_op_texts[description->text],
            .params = &c10i_params[description->params],
            .results = &c10i_params[description->results],
            .param_count = description->param_count,
            .result_count = description->result_count,
        };
        c10l_op *op = &c10i_ops[i];
        op->schema = &c10i_schemas[i];
        op->short_name = &c10i_op_texts[description->short_name];
        op->offsets = &c10i_op_offsets[description->offsets];
        op->writes_by_steps = description->writes_by_steps;
        if (description->has_kernel)
            op->builtin[C10L_KEY_META] = &shape_only_kernel;
        else
            op->builtin[C10I_SLOT_COMPOSITE] = &composite_kernel;
        for (c10l_key key = C10L_KEY_AUTOCAST_CPU; key <= C10L_KEY_AUTOCAST_OTHER; key++)
            op->builtin[key] = &c10i_autocast_kernel;
        op->builtin[C10L_KEY_DEFAULT_DEVICE] = &c10i_default_device_kernel;
        c10i_op_publish(op);
    }
}

static void set_kernel(c10l_device_type type, int op, c10l_device_kernel kernel) {
    /* Release: calls read it with no lock. */
    atomic_store_explicit(&c10i_device_kernels[c10i_builtin_ops[op].kernel_index][type], kernel,
                          memory_order_release);
    c10i_op_set_builtin(&c10i_ops[op], type, &planned_kernel);
}

void c10i_set_cpu_kernels(const c10l_device_kernel *kernels) {
    for (int i = 0; i < c10i_op_count; i++) {
        if (c10i_builtin_ops[i].has_kernel)
            set_kernel(C10L_DEVICE_TYPE_CPU, i, kernels[c10i_builtin_ops[i].kernel_index]);
    }
}

bool c10i_has_device_kernel(c10l_device_type type, int kernel_index) {
    return c10i_device_kernels[kernel_index][type] != NULL;
}

static c10l_status check_back_end(const char *function, c10l_device_type type,
                                  c10l_device_kernel kernel) {
    if (!kernel)
        return c10i_null_argument(function, "kernel");
    if (!c10i_is_accelerator(type) || !c10l_device_type_name(type))
        return c10l_fail(C10L_ERROR_VALUE, "%s: %d is no accelerator's type", function, type);
    return C10L_OK;
}

static void set_kernel_of_all_forms(c10l_device_type type, const c10i_builtin_op *row,
                                    c10l_device_kernel kernel) {
    for (int i = 0; i < c10i_op_count; i++) {
        if (c10i_builtin_ops[i].has_kernel && c10i_builtin_ops[i].kernel_index == row->kernel_index)
            set_kernel(type, i, kernel);
    }
}

c10l_status c10l_register_device_kernel(c10l_device_type type, const char *op,
                                        c10l_device_kernel kernel) {
    C10I_TRY(check_back_end("register_device_kernel", type, kernel));
    const c10l_op *found = c10l_op_find(op);
    C10I_TRY(c10i_status_of(found));
    const c10i_builtin_op *row = found->offsets ? &c10i_builtin_ops[found - c10i_ops] : NULL;
    if (!row || !row->has_kernel)
        return c10l_fail(C10L_ERROR_VALUE,
                         "register_device_kernel: %s has no shape function; use register_kernel",
                         op);
    if (row->is_internal)
        return c10l_fail(C10L_ERROR_VALUE,
                         "register_device_kernel: %s is internal; use register_internal_kernel",
                         op);
    set_kernel_of_all_forms(type, row, kernel);
    return C10L_OK;
}

c10l_status c10l_register_internal_kernel(c10l_device_type type, const char *schema,
                                          c10l_device_kernel kernel) {
    C10I_TRY(check_back_end("register_internal_kernel", type, kernel));
    if (!schema)
        return c10i_null_argument("register_internal_kernel", "schema");
    for (const c10i_builtin_op *row = c10i_builtin_ops; row < c10i_builtin_ops + c10i_op_count;
         row++) {
        if (row->has_kernel && strcmp(&c10i_op_texts[row->text], schema) == 0) {
            set_kernel_of_all_forms(type, row, kernel);
            return C10L_OK;
        }
    }
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                     "register_internal_kernel: this release has no kernel with the schema %s",
                     schema);
}

c10l_tensor *c10l_plan_scratch(const c10l_plan *plan, const int64_t *sizes, int64_t ndim,
                               c10l_dtype dtype) {
    return c10i_tensor_new(sizes, ndim, dtype, plan->device);
}

c10l_tensor *c10l_plan_contiguous(c10l_tensor *tensor, c10l_dtype dtype) {
    return c10i_contiguous_as(tensor, dtype);
}

c10l_status c10l_plan_copy(c10l_tensor *to, c10l_tensor *from) {
    return to && from ? c10i_copy(to, from) : c10i_pending_failure();
}
