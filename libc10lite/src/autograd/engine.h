/* Running a schedule, one node at a time and under the calling thread's state. */
#pragma once

#include "autograd/schedule.h"

typedef struct c10i_engine {
    c10i_schedule schedule;
    bool stores_gradients; /* in their tensors; or else those of targets stay in their slots */
    bool retains_graph;
    size_t next;            /* the task to run */
    c10l_hook *final_hooks; /* those that are due so far */
} c10i_engine;

/* Sums a gradient over what `like` was broadcast along. The result is borrowed or deferred. */
c10l_tensor *c10i_sum_to_shape(c10l_tensor *grad, const c10l_tensor *like);

/* Adds a gradient that a node has made, or the caller if that is NULL, to the edge's slot. Takes
 * over `grad`, also on failure. */
c10l_status c10i_send_gradient(const c10i_schedule *schedule, const c10l_node *sender,
                               c10i_edge edge, c10l_tensor *grad);

c10l_status c10i_engine_run(c10i_engine *engine);
