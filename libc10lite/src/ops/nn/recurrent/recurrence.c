/* The shape functions of one layer's steps, and those steps as separate ops. */
#include "ops/nn/recurrent/recurrence.h"

#include "bodies.h"
#include "ops/core/planner.h"
#include "ops/nn/require_floats.h"
#include "tensor/list.h"

/* The sizes of a layer's tensors, each as steps, batch and features. */
typedef struct layer_sizes {
    int64_t states[3], gates[3], activations[3], cells[3];
} layer_sizes;

/* `sequence` has a matrix for each step. */
static c10l_status check_layer(c10i_cell_kind kind, c10l_tensor *sequence, c10l_tensor *hidden,
                               c10l_tensor *cell, c10l_tensor *weight, layer_sizes *sizes) {
    C10I_TRY(c10i_require_ndim("the sequence", sequence, 3));
    C10I_TRY(c10i_require_ndim("hidden", hidden, 2));
    const int64_t steps = sequence->sizes[0], batch = hidden->sizes[0], width = hidden->sizes[1];
    if (steps == 0 || width == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected at least one step and one feature");
    const int64_t gates = c10i_gate_count(kind) * width;
    *sizes = (layer_sizes){{steps, batch, width},
                           {steps, batch, gates},
                           {steps, batch, kind <= C10I_GRU ? 4 * width : 0},
                           {steps, batch, kind == C10I_LSTM ? width : 0}};
    C10I_TRY(c10i_require_floats("hidden", hidden, sizes->states + 1, 2));
    C10I_TRY(c10i_require_floats("cell", cell, sizes->states + 1, 2));
    return c10i_require_floats("weight", weight, (int64_t[]){gates, width}, 2);
}

c10l_status c10i_recurrence_shape(c10i_planner *planner, c10l_recurrence_args *args) {
    const c10i_cell_kind kind = c10i_cell_kind_of(args->kind);
    layer_sizes sizes = {0};
    C10I_TRY(check_layer(kind, args->gates, args->hidden, args->cell, args->weight, &sizes));
    C10I_TRY(c10i_require_floats("gates", args->gates, sizes.gates, 3));
    C10I_TRY(c10i_require_floats("bias", args->bias, sizes.gates + 2, 1));
    if (kind != C10I_GRU && args->bias != C10L_NONE)
        return c10l_fail(C10L_ERROR_RUNTIME, "the bias of %s belongs in its gates", args->kind);
    if (!args->keeps_steps)
        sizes.activations[0] = sizes.cells[0] = 1;
    planner->plan.dtype = C10L_FLOAT32;
    C10I_TRY(c10i_declare_output(planner, sizes.states, 3, C10L_FLOAT32));
    C10I_TRY(c10i_declare_output(planner, sizes.states + 1, 2, C10L_FLOAT32));
    C10I_TRY(c10i_declare_output(planner, sizes.activations, 3, C10L_FLOAT32));
    return c10i_declare_output(planner, sizes.cells, 3, C10L_FLOAT32);
}

c10l_status c10i_recurrence_backward_shape(c10i_planner *planner,
                                           c10l_recurrence_backward_args *args) {
    const c10i_cell_kind kind = c10i_cell_kind_of(args->kind);
    layer_sizes sizes = {0};
    C10I_TRY(check_layer(kind, args->output, args->hidden, args->cell, args->weight, &sizes));
    C10I_TRY(c10i_require_floats("output", args->output, sizes.states, 3));
    C10I_TRY(c10i_require_floats("grad_output", args->grad_output, sizes.states, 3));
    C10I_TRY(c10i_require_floats("grad_last_cell", args->grad_last_cell, sizes.states + 1, 2));
    C10I_TRY(c10i_require_floats("activations", args->activations, sizes.activations, 3));
    C10I_TRY(c10i_require_floats("cells", args->cells, sizes.cells, 3));
    planner->plan.dtype = C10L_FLOAT32;
    C10I_TRY(c10i_declare_output(planner, sizes.gates, 3, C10L_FLOAT32));
    C10I_TRY(c10i_declare_output(planner, sizes.states + 1, 2, C10L_FLOAT32));
    C10I_TRY(c10i_declare_output(planner, sizes.states + 1, 2, C10L_FLOAT32));
    sizes.gates[2] *= kind == C10I_GRU;
    return c10i_declare_output(planner, sizes.gates, 3, C10L_FLOAT32);
}

c10l_status c10i_recur_by_steps(const c10l_recurrence_args *args, c10l_tensor *projection,
                                c10l_tensor *results[2]) {
    const c10l_tensor_list *gates = c10l_defer(c10l_unbind(args->gates, 0));
    c10l_tensor_list *outputs = gates ? c10l_defer(c10i_tensor_list_new(gates->count)) : NULL;
    if (!outputs)
        return c10i_pending_failure();
    c10l_recurrent_step_args step = {args->kind, .hidden = args->hidden, .cell = args->cell};
    for (int64_t done = 0; done < gates->count; done++) {
        const int64_t at = args->reverse ? gates->count - 1 - done : done;
        c10l_value next[2] = {0};
        step.from_input = gates->items[at];
        step.from_hidden = c10l_linear(step.hidden, args->weight, args->bias);
        const c10l_status status = c10i_call_into(next, C10I_OP_recurrent_step, &step);
        c10l_release(step.from_hidden);
        C10I_TRY(status);
        step.hidden = c10l_defer(next[0].tensor);
        step.cell = c10l_defer(next[1].tensor);
        if (projection != C10L_NONE)
            step.hidden = c10l_defer(c10l_linear(step.hidden, projection, C10L_NONE));
        C10I_TRY(c10i_status_of(step.hidden));
        outputs->items[at] = c10l_retain(step.hidden);
    }
    results[0] = c10l_defer(c10l_stack(outputs->items, outputs->count, 0));
    results[1] = step.cell;
    return c10i_status_of(results[0] ? results[1] : NULL);
}
