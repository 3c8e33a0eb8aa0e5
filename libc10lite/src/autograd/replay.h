/* View replay: an outdated view gets its history from the ops that made it, not from its strides.
 */
#pragma once

#include "autograd/graph.h"

/* For the node of an op whose results view its first input, before it is in the graph. */
void c10i_allow_replay(c10l_node *node, const c10l_tensor *input);

/* Stores an edge like the view's `outdated` one, but from its base as that is now. It has no node
 * if the view cannot be replayed. */
c10l_status c10i_replay_view(c10l_tensor *view, c10i_edge outdated, c10i_edge *renewed);
