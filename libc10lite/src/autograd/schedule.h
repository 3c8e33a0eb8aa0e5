/* The nodes of one backward, in the order in which they run. */
#pragma once

#include "autograd/graph.h"

/* What one backward has for one output of a node. */
typedef struct c10i_grad_slot {
    c10l_tensor *grad; /* the sum so far, owned; or NULL */
    bool is_target;    /* its gradient was asked for */
} c10i_grad_slot;

typedef struct c10i_task {
    c10l_node *node; /* borrowed from the roots */
    size_t first_slot;
    uint64_t rank; /* tasks run from the highest to the lowest */
    bool must_run; /* some target lies behind its inputs */
} c10i_task;

typedef struct c10i_schedule {
    c10i_task *tasks;
    size_t count;
    size_t capacity;
    c10i_grad_slot *slots;
    size_t slot_count;
    uint32_t *table; /* open addressing, from a node to its task's index plus 1 */
    size_t table_size;
    bool has_targets; /* or else every gradient is wanted */
} c10i_schedule;

/* Fills a zeroed schedule, which is to be freed in any case. Targets that the roots do not lead to
 * are left out. */
c10l_status c10i_schedule_build(c10i_schedule *schedule, const c10i_edge *roots, int64_t root_count,
                                const c10i_edge *targets, int64_t target_count);

void c10i_schedule_free(c10i_schedule *schedule);

/* The slot for the gradient that goes along an edge, or NULL if nothing needs that. */
c10i_grad_slot *c10i_schedule_slot(const c10i_schedule *schedule, c10i_edge edge);
