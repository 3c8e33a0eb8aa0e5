/* Replaying a view, by copying the chain of nodes that leads from it to its base. */
#include "autograd/replay.h"

#include "autograd/history.h"
#include "tensor/overlap.h"

#include <c10lite/grad_mode.h>

void c10i_allow_replay(c10l_node *node, const c10l_tensor *input) {
    const c10l_node *source = node->inputs[0].node;
    if (!c10l_is_view_replay_enabled() || !source || node->is_one_shot)
        return;
    if (!c10i_base_of(input))
        node->replay_length = 1;
    else if (source->replay_length > 0)
        node->replay_length = source->replay_length + 1;
}

/* An in-place view op may have changed a tensor since. */
static bool still_has_layout(const c10l_tensor *tensor, c10i_edge edge) {
    const c10l_tensor *like = c10i_edge_output(edge)->like;
    return c10i_same_layout(tensor, like) && tensor->offset == like->offset;
}

/* Takes over `input`, also on failure. */
static c10l_node *copy_node(const c10l_node *model, c10i_edge input) {
    c10l_node *node =
        c10i_node_new(model->name, model->apply, c10l_retain(model->state), model->input_count);
    c10l_tensor **outputs = node ? c10i_calloc((size_t)model->output_count, sizeof(void *)) : NULL;
    c10l_status status = c10i_status_of((void *)outputs);
    if (outputs) {
        node->name_owner = c10l_retain(model->name_owner);
        node->replay_length = model->replay_length;
        node->inputs[0] = (c10i_edge){c10l_retain(input.node), input.output};
        for (int32_t i = 0; i < model->output_count; i++)
            outputs[i] = model->outputs[i].like;
        status = c10i_node_finish(node, outputs, model->output_count);
    }
    free((void *)outputs);
    c10l_release(input.node);
    if (status == C10L_OK)
        return node;
    c10l_release(node);
    return NULL;
}

c10l_status c10i_replay_view(c10l_tensor *view, c10i_edge outdated, c10i_edge *renewed) {
    *renewed = (c10i_edge){0};
    const int32_t length = outdated.node ? outdated.node->replay_length : 0;
    if (length == 0 || !still_has_layout(view, outdated))
        return C10L_OK;
    c10i_edge *chain = c10i_calloc((size_t)length + 1, sizeof *chain); /* from the base on */
    C10I_TRY(c10i_status_of(chain));
    chain[length] = outdated;
    for (int32_t i = length; i > 0; i--)
        chain[i - 1] = chain[i].node->inputs[0];
    c10l_status status =
        still_has_layout(view->base, chain[0]) ? c10i_edge_of(view->base, renewed) : C10L_OK;
    for (int32_t i = 1; i <= length && renewed->node; i++) {
        *renewed = (c10i_edge){copy_node(chain[i].node, *renewed), chain[i].output};
        status = c10i_status_of(renewed->node);
    }
    free(chain);
    return status;
}
