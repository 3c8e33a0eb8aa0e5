/* The public ways into the engine, with the checks of their arguments. */
#include "autograd/engine.h"
#include "autograd/history.h"
#include "autograd/saved.h"
#include "tensor/list.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"
#include "thread/guard.h"

#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>
#include <inttypes.h>

typedef struct request {
    const char *function;
    c10l_tensor *const *outputs;
    c10l_tensor *const *output_grads;
    int64_t output_count;
    c10l_tensor *const *inputs;
    int64_t input_count;
    c10l_backward_flags flags;
    c10l_tensor_list *results; /* NULL if the gradients are to be stored */
} request;

static c10l_status check_list(const char *function, const char *name, c10l_tensor *const *tensors,
                              int64_t count) {
    if (count < 0 || count > INT32_MAX)
        return c10l_fail(C10L_ERROR_VALUE, "%s: '%s' has %" PRId64 " items", function, name, count);
    for (int64_t i = 0; i < count; i++) {
        if (!tensors || !c10i_is_object(tensors[i]))
            return c10i_null_argument(function, name);
    }
    return C10L_OK;
}

static c10l_status check_request(const request *asked) {
    C10I_TRY(check_list(asked->function, "outputs", asked->outputs, asked->output_count));
    C10I_TRY(check_list(asked->function, "inputs", asked->inputs, asked->input_count));
    for (int64_t i = 0; asked->output_grads && i < asked->output_count; i++) {
        if (!asked->output_grads[i])
            return c10i_null_argument(asked->function, "output_grads");
    }
    if (asked->flags & ~(C10L_RETAIN_GRAPH | C10L_CREATE_GRAPH | C10L_ALLOW_UNUSED))
        return c10l_fail(C10L_ERROR_VALUE, "%s: %d has an unknown flag", asked->function,
                         asked->flags);
    return C10L_OK;
}

static c10l_status find_edges(const char *name, c10l_tensor *const *tensors, int64_t count,
                              c10i_edge *edges) {
    for (int64_t i = 0; i < count; i++) {
        C10I_TRY(c10i_edge_of(tensors[i], &edges[i]));
        if (!edges[i].node)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "%s %" PRId64 " does not require grad and does not have a grad_fn",
                             name, i);
    }
    return C10L_OK;
}

static c10l_tensor *first_gradient(c10l_tensor *output, c10l_tensor *given, int64_t index) {
    const bool is_complex = c10l_dtype_is_complex(output->dtype);
    if (given == C10L_NONE && (output->numel != 1 || is_complex))
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "output %" PRId64 " is %s %s and needs a gradient; only real scalar "
                              "outputs have an implicit one",
                              index, c10l_dtype_name(output->dtype),
                              c10i_format_shape(output).chars);
    if (given == C10L_NONE)
        return c10l_ones_like(output);
    if (!c10i_same_shape(given, output) || is_complex != c10l_dtype_is_complex(given->dtype))
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "output %" PRId64 " is %s %s, but its gradient is %s %s", index,
                              c10l_dtype_name(output->dtype), c10i_format_shape(output).chars,
                              c10l_dtype_name(given->dtype), c10i_format_shape(given).chars);
    return c10l_to_device(given, output->dtype, output->device, false);
}

static c10l_status seed(const request *asked, const c10i_schedule *schedule,
                        const c10i_edge *roots) {
    for (int64_t i = 0; i < asked->output_count; i++) {
        c10l_tensor *given = asked->output_grads ? asked->output_grads[i] : C10L_NONE;
        c10l_tensor *grad = first_gradient(asked->outputs[i], given, i);
        C10I_TRY(c10i_status_of(grad));
        if (c10i_schedule_slot(schedule, roots[i]))
            C10I_TRY(c10i_send_gradient(schedule, NULL, roots[i], grad));
        else
            c10l_release(grad);
    }
    return C10L_OK;
}

static c10l_status check_all_used(const request *asked, const c10i_schedule *schedule,
                                  const c10i_edge *targets) {
    for (int64_t i = 0; i < asked->input_count; i++) {
        if (!c10i_schedule_slot(schedule, targets[i]))
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "input %" PRId64 " has not been used in the graph; pass "
                             "allow_unused=True if that is expected",
                             i);
    }
    return C10L_OK;
}

/* An input that was used, but that no gradient reached, has zeros unless it may have none. */
static c10l_status collect(const request *asked, const c10i_schedule *schedule,
                           const c10i_edge *targets) {
    for (int64_t i = 0; i < asked->input_count; i++) {
        const c10i_grad_slot *slot = c10i_schedule_slot(schedule, targets[i]);
        c10l_tensor **result = &asked->results->items[i];
        if (!slot || (!slot->grad && asked->flags & C10L_ALLOW_UNUSED))
            *result = C10L_NONE;
        else
            *result = slot->grad ? c10l_retain(slot->grad) : c10l_zeros_like(asked->inputs[i]);
        C10I_TRY(c10i_status_of(*result));
    }
    return C10L_OK;
}

static c10l_status run(const request *asked, c10i_engine *engine, c10i_edge *roots) {
    c10i_edge *targets = roots + asked->output_count;
    c10i_schedule *schedule = &engine->schedule;
    C10I_TRY(find_edges("output", asked->outputs, asked->output_count, roots));
    C10I_TRY(find_edges("input", asked->inputs, asked->input_count, targets));
    C10I_TRY(
        c10i_schedule_build(schedule, roots, asked->output_count, targets, asked->input_count));
    if (asked->results && !(asked->flags & C10L_ALLOW_UNUSED))
        C10I_TRY(check_all_used(asked, schedule, targets));
    C10I_TRY(seed(asked, schedule, roots));
    for (int64_t i = 0; !asked->results && i < asked->input_count; i++)
        C10I_TRY(c10l_retain_grad(asked->inputs[i]));
    C10I_TRY(c10i_engine_run(engine));
    return asked->results ? collect(asked, schedule, targets) : C10L_OK;
}

static c10l_status serve(const request *asked) {
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, asked->outputs, asked->output_count);
    c10i_note_uses(&uses, asked->output_grads, asked->output_grads ? asked->output_count : 0);
    c10i_note_uses(&uses, asked->inputs, asked->input_count);
    const size_t edge_count = (size_t)(asked->output_count + asked->input_count);
    c10i_edge *edges = c10i_calloc(edge_count + 1, sizeof *edges);
    C10I_TRY(c10i_status_of(edges));
    c10i_engine engine = {.stores_gradients = !asked->results,
                          .retains_graph = asked->flags & C10L_RETAIN_GRAPH};
    const c10i_field fields[] = {
        c10i_flag_field(C10I_FLAG_NO_GRAD, !(asked->flags & C10L_CREATE_GRAPH)),
        c10i_flag_field(C10I_FLAG_PARTIAL_BACKWARD, asked->input_count > 0),
        {C10I_WORD_EXEC_GROUP, UINT64_MAX, c10i_group_for_backward()},
    };
    const c10l_guard mode = c10i_guard_begin(fields, C10I_COUNT_OF(fields));
    const c10l_status status = mode ? run(asked, &engine, edges) : c10i_pending_failure();
    if (mode)
        c10l_guard_end(mode);
    c10i_schedule_free(&engine.schedule);
    for (size_t i = 0; i < edge_count; i++)
        c10l_release(edges[i].node);
    free(edges);
    if (status != C10L_OK)
        c10i_error_add_context(asked->function);
    return status;
}

c10l_status c10l_backward_with(c10l_tensor *const *outputs, c10l_tensor *const *output_grads,
                               int64_t output_count, c10l_tensor *const *inputs,
                               int64_t input_count, c10l_backward_flags flags) {
    const request asked = {"backward", outputs,     output_grads, output_count,
                           inputs,     input_count, flags};
    C10I_TRY(check_request(&asked));
    return serve(&asked);
}

bool c10l_backward_stores_all(void) {
    return !c10i_has_flag(c10i_state(), C10I_FLAG_PARTIAL_BACKWARD);
}

c10l_status c10l_backward(c10l_tensor *loss) {
    return c10l_backward_with(&loss, NULL, 1, NULL, 0, 0);
}

c10l_tensor_list *c10l_gradients(c10l_tensor *const *outputs, c10l_tensor *const *output_grads,
                                 int64_t output_count, c10l_tensor *const *inputs,
                                 int64_t input_count, c10l_backward_flags flags) {
    request asked = {"gradients", outputs, output_grads, output_count, inputs, input_count, flags};
    if (check_request(&asked) != C10L_OK)
        return NULL;
    if (input_count == 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "gradients: there are no inputs");
    asked.results = c10i_tensor_list_new(input_count);
    if (asked.results && serve(&asked) != C10L_OK) {
        c10l_release(asked.results);
        return NULL;
    }
    return asked.results;
}
