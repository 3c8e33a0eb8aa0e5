/* What the graph does for anomaly detection. */
#pragma once

#include "autograd/graph.h"

/* Gives a new node its `origin`, if the thread has detection on. */
c10l_status c10i_note_origin(c10l_node *node);

/* Fails if the thread checks for NaN, and the gradient of that input has one. */
c10l_status c10i_check_for_nan(c10l_tensor *grad, int32_t input);

/* For a node that has failed. The pending error stays. */
void c10i_warn_of_origin(const c10l_node *node);
