/* Saving a state dict as safetensors, and loading it back. */
#include "io/safetensors_header.h"
#include "program/program.h"
#include "tensor/list.h"
#include "tensor/overlap.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/ops.h>
#include <c10lite/safetensors.h>

static bool is_in_state_dict(const c10i_weight *weight) {
    return weight->info.kind == C10L_WEIGHT_PARAMETER || weight->info.kind == C10L_WEIGHT_BUFFER;
}

static c10l_status save(const c10l_session *session, const char *path) {
    const c10i_graph *graph = session->program->graph;
    const char **names = c10i_calloc((size_t)graph->weight_count, sizeof(char *));
    c10l_tensor **tensors =
        names ? c10i_calloc((size_t)graph->weight_count, sizeof(c10l_tensor *)) : NULL;
    c10l_status status = c10i_status_of(tensors);
    int64_t count = 0;
    for (int32_t i = 0; tensors && i < graph->weight_count; i++) {
        if (is_in_state_dict(&graph->weights[i])) {
            names[count] = graph->weights[i].info.name;
            tensors[count++] = session->weights[i];
        }
    }
    /* transformers wants this of a file that it is to load. */
    const char *key = "format";
    const char *value = "pt";
    if (tensors)
        status = c10l_safetensors_save(path, names, tensors, count, &key, &value, 1);
    free(tensors);
    free(names);
    return status;
}

c10l_status c10l_session_save_weights(c10l_session *session, const char *path) {
    C10I_TRY(c10i_session_enter(session, false, "session_save_weights"));
    const c10l_status status = save(session, path);
    c10i_session_leave(session, false);
    return status;
}

/* The elements of an expanded weight are one, so only the first of each such dimension is written.
 */
static c10l_tensor *distinct_part(const c10l_tensor *tensor, const c10l_tensor *weight) {
    c10i_layout layout;
    c10i_layout_of(tensor, &layout);
    for (int32_t d = 0; d < layout.ndim; d++)
        layout.sizes[d] = weight->strides[d] == 0 ? c10i_min(layout.sizes[d], 1) : layout.sizes[d];
    return c10i_tensor_over(tensor, &layout, tensor->dtype);
}

/* Puts a target and its new value, in its dtype and on its device, in `pair`. */
static c10l_status stage(c10l_tensor *weight, const c10l_safetensors *file, const char *name,
                         c10l_tensor **pair) {
    C10I_USE(weight);
    c10l_tensor *stored = c10l_safetensors_tensor(file, name);
    C10I_TRY(c10i_status_of(stored));
    if (c10i_same_shape(stored, weight)) {
        c10l_tensor *part = distinct_part(stored, weight);
        pair[1] = c10l_to_device(part, weight->dtype, weight->device, false);
        pair[0] = pair[1] ? distinct_part(weight, weight) : NULL;
        c10l_release(part);
    } else {
        c10l_fail(C10L_ERROR_VALUE, "%s has shape %s in the file, but %s in the program",
                  c10i_quote(name).chars, c10i_format_shape(stored).chars,
                  c10i_format_shape(weight).chars);
    }
    c10l_release(stored);
    return pair[0] ? c10i_check_writable(pair[0], false) : c10i_pending_failure();
}

/* `pairs` has two items for each weight. Tied weights use those of the first. */
static c10l_status load(c10l_program *program, const c10l_safetensors *file, c10l_tensor **pairs) {
    const c10i_graph *graph = program->graph;
    for (int64_t i = 0; i < c10l_safetensors_count(file); i++) {
        const char *name = c10l_safetensors_name(file, i);
        const int32_t index = c10i_index_named(graph->weight_names, graph->weight_count, name);
        if (index < 0 || !is_in_state_dict(&graph->weights[index]))
            return c10l_fail(C10L_ERROR_VALUE, "the program has no parameter or buffer %s",
                             c10i_quote(name).chars);
        c10l_tensor **pair = &pairs[2 * (int64_t)graph->weights[index].tied_to];
        if (!pair[0])
            C10I_TRY(stage(program->weights[index], file, name, pair));
    }
    for (const c10i_weight *weight = graph->weights; weight < graph->weights + graph->weight_count;
         weight++) {
        if (is_in_state_dict(weight) && !pairs[2 * (int64_t)weight->tied_to])
            return c10l_fail(C10L_ERROR_VALUE, "the file has no tensor %s",
                             c10i_quote(weight->info.name).chars);
    }
    for (int64_t i = 0; i < 2 * (int64_t)graph->weight_count; i += 2) {
        if (pairs[i])
            C10I_TRY(c10l_copy_(pairs[i], pairs[i + 1]));
    }
    return C10L_OK;
}

c10l_status c10l_program_load_weights(c10l_program *program, const char *path) {
    if (!program)
        return c10i_null_argument("program_load_weights", "program");
    c10l_safetensors *file = c10l_safetensors_open(path);
    c10l_tensor_list *pairs =
        file ? c10i_tensor_list_new(2 * (int64_t)program->graph->weight_count) : NULL;
    const c10l_status status = pairs ? load(program, file, pairs->items) : c10i_pending_failure();
    c10l_release(pairs);
    c10l_release(file);
    if (status != C10L_OK)
        c10i_error_add_context("program_load_weights");
    return status;
}
