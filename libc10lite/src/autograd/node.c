/* Making, freeing and inspecting the nodes of the graph. */
#include "autograd/anomaly.h"
#include "device/stream.h"

#include <inttypes.h>

static void finalize_node(void *object) {
    c10l_node *node = object;
    for (int32_t i = 0; i < node->input_count; i++)
        c10l_release(node->inputs[i].node);
    for (int32_t i = 0; i < node->output_count; i++) {
        c10l_release(node->outputs[i].like);
        c10i_drop_hooks(node->outputs[i].hooks);
        c10l_weak_release(node->outputs[i].sink);
    }
    if (node->outputs != &node->only_output)
        free(node->outputs);
    c10l_release(node->state);
    c10l_release(node->name_owner);
    free(node->origin);
}

static const c10i_class node_class = {.finalize = finalize_node};

c10l_node *c10i_node_new(const char *name, c10i_apply apply, void *state, int32_t input_count) {
    c10l_node *node =
        c10i_object_new_zeroed(&node_class, sizeof *node + (size_t)input_count * sizeof(c10i_edge));
    if (!node) {
        c10l_release(state);
        return NULL;
    }
    node->name = name;
    node->apply = apply;
    node->state = state;
    node->input_count = input_count;
    return node;
}

c10l_status c10i_node_finish(c10l_node *node, c10l_tensor *const *outputs, int32_t count) {
    static _Atomic uint64_t last_sequence;
    /* Relaxed: whatever handed this thread the inputs' nodes also orders their increments. */
    node->sequence = atomic_fetch_add_explicit(&last_sequence, 1, memory_order_relaxed) + 1;
    for (int32_t i = 0; i < node->input_count; i++)
        C10I_ASSERT(!node->inputs[i].node || node->inputs[i].node->sequence < node->sequence);
    node->outputs =
        count <= 1 ? &node->only_output : c10i_calloc((size_t)count, sizeof *node->outputs);
    C10I_TRY(c10i_status_of(node->outputs));
    node->output_count = count;
    for (int32_t i = 0; i < count; i++) {
        if (!c10i_is_differentiable(outputs[i]))
            continue;
        const c10l_device device = outputs[i]->device;
        if (node->apply && !node->stream && c10i_is_accelerator(c10i_device_type(device)))
            node->stream = c10i_stream_on(device);
        node->outputs[i].like = c10i_layout_only(outputs[i]);
        C10I_TRY(c10i_status_of(node->outputs[i].like));
    }
    return c10i_note_origin(node);
}

c10l_status c10i_apply_missing(void *state, const c10i_backward_step *step) {
    (void)state;
    (void)step;
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "the derivative is not implemented");
}

const char *c10l_node_name(const c10l_node *node) {
    if (!node) {
        c10i_null_argument("node_name", "node");
        return NULL;
    }
    return node->name;
}

int64_t c10l_node_input_count(const c10l_node *node) {
    if (!node) {
        c10i_null_argument("node_input_count", "node");
        return -1;
    }
    return node->input_count;
}

c10l_node *c10l_node_input(const c10l_node *node, int64_t index, int64_t *output) {
    if (c10l_node_input_count(node) < 0)
        return NULL;
    if (index < 0 || index >= node->input_count)
        return c10i_fail_null(C10L_ERROR_INDEX, "node_input: %s has no input %" PRId64, node->name,
                              index);
    if (output)
        *output = node->inputs[index].output;
    return c10l_retain(node->inputs[index].node);
}
