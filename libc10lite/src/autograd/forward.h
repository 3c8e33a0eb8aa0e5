/* Forward mode: the tangents of the results of an op. */
#pragma once

#include "autograd/record.h"

/* Stores the tangents of a call's outputs. `outputs` has one for each of the node's, which is
 * C10L_NONE if it needs none. */
c10l_status c10i_push_tangents(const c10i_recording *recording, c10l_node *node,
                               c10l_tensor *const *outputs);
