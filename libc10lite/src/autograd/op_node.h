/* The node of one call of an op. Its inputs are the recording's, and its outputs the results. */
#pragma once

#include "autograd/record.h"

/* Makes the node, before the op runs. `written` is the argument that it overwrites, or NULL. */
c10l_node *c10i_op_node_new(const c10i_recording *recording, const c10l_tensor *written);

/* Takes in the results. For an op that overwrites an argument, this too comes before it runs. */
c10l_status c10i_op_node_finish(c10l_node *node, const c10l_value *results);

/* Called after an op has overwritten its argument, so that the node expects the new version. */
void c10i_op_node_accept_write(c10l_node *node);

/* Hands the thread's hooks what they have yet to get, once the results and tangents are made. */
c10l_status c10i_op_node_pack_rest(c10l_node *node);
