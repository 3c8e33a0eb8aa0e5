/* Running a schedule, on the calling thread and so under its state. */
#pragma once

#include "autograd/schedule.h"

typedef struct c10i_engine {
    c10i_schedule schedule;
    bool stores_gradients; /* in their tensors; or else those of targets stay in their slots */
    bool retains_graph;
} c10i_engine;

/* Takes over `grad`, also on failure. */
c10l_status c10i_add_to_slot(c10i_slot *slot, c10l_tensor *grad);

c10l_status c10i_engine_run(c10i_engine *engine);
