/* Finding weights by name, and copying them so that those which share memory still do. */
#include "io/safetensors_header.h"
#include "program/program.h"
#include "tensor/reassign.h"

#include <c10lite/autograd.h>
#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>

int32_t c10i_weight_named(const c10i_graph *graph, const char *name, const char *function) {
    if (!name) {
        c10i_null_argument(function, "name");
        return -1;
    }
    const int32_t index = c10i_index_named(graph->weight_names, graph->weight_count, name);
    if (index < 0)
        c10l_fail(C10L_ERROR_VALUE, "%s: there is no weight %s", function, c10i_quote(name).chars);
    return index;
}

static c10l_tensor *copy_of_storage(const c10l_tensor *tensor, c10l_device device) {
    c10i_layout layout;
    c10i_row_major_layout(&tensor->storage->bytes, 1, &layout);
    c10l_tensor *bytes = c10i_tensor_over(tensor, &layout, C10L_UINT8);
    c10l_tensor *copy = c10l_to_device(bytes, C10L_UINT8, device, true);
    c10l_release(bytes);
    return copy;
}

/* `first` is the first weight that was in the same storage, and `sibling` its copy or NULL. */
static c10l_tensor *copy_weight(c10l_tensor *tensor, const c10l_tensor *first, c10l_tensor *sibling,
                                c10l_device device) {
    C10I_USE(tensor);
    c10i_note_use(&uses, first);
    const bool shares = sibling && first->storage == tensor->storage;
    c10l_tensor *holder = shares ? c10l_retain(sibling) : copy_of_storage(tensor, device);
    c10i_layout layout;
    c10i_layout_of(tensor, &layout);
    c10l_tensor *copy = holder ? c10i_tensor_over(holder, &layout, tensor->dtype) : NULL;
    c10l_release(holder);
    if (!copy || !c10l_requires_grad(tensor) || c10l_set_requires_grad(copy, true) == C10L_OK)
        return copy;
    c10l_release(copy);
    return NULL;
}

c10l_status c10i_copy_weights(const c10l_program *program, bool copies_all, c10l_device device,
                              c10l_tensor **copies) {
    const c10l_guard guard = c10l_inference_mode_begin(false);
    c10l_status status = guard ? C10L_OK : c10i_pending_failure();
    for (int32_t i = 0; i < program->graph->weight_count && status == C10L_OK; i++) {
        const c10i_weight *weight = &program->graph->weights[i];
        const int32_t first = weight->shares_with;
        if (!copies_all && !weight->info.is_state)
            copies[i] = c10l_retain(program->weights[i]);
        else if (weight->tied_to != i)
            copies[i] = c10l_retain(copies[weight->tied_to]);
        else
            copies[i] =
                copy_weight(program->weights[i], program->weights[first], copies[first], device);
        status = c10i_status_of(copies[i]);
    }
    if (guard)
        c10l_guard_end(guard);
    return status;
}
