/* The inside of a task pool, which launch.c needs for the inter-op pool. */
#pragma once

#include "thread/task.h"

/* All but the first group of fields are under C10I_LOCK_TASKS, which serves every pool and is so
 * safe across fork. Each worker holds a weak reference, so the memory lasts until the last one has
 * left, and none leaves while it is the only one and a task is queued. */
struct c10l_pool {
    c10i_object object;
    char name[16];
    int32_t numa_node; /* -1 for none */
    c10l_worker_init_fn init;
    c10l_capsule *init_context; /* each new worker is given a reference */

    int32_t size;
    int32_t blocked; /* workers that a spare one stands in for */
    int32_t workers;
    int32_t running; /* workers that are in a task or in `init` */
    int32_t next_index;
    bool closed;
    uint32_t fork_count; /* of the process that the workers are in */
    c10l_future *first;
    c10l_future *last;
    c10i_error_record init_error;

    /* Each rises with every change that a sleeper on it may be waiting for. */
    _Atomic uint32_t work_signal;
    _Atomic uint32_t idle_signal;
};

/* Queues a task and returns it, or releases it on failure. NULL passes through. */
c10l_future *c10i_pool_submit(c10l_pool *pool, c10l_future *task);

void c10i_pool_set_size_if_unset(c10l_pool *pool, int32_t size);

/* Changes the size, unless that is 0, and the count of blocked workers. */
void c10i_pool_adjust(c10l_pool *pool, int32_t size, int32_t blocked_change);

/* Takes from the pool's queue the task that `future` is waiting for, which is itself or one that it
 * follows, and returns the runner's reference. NULL if that is not in the queue. */
c10l_future *c10i_pool_take_for(c10l_pool *pool, c10l_future *future);

/* Moves the task that `future` is waiting for to the front of the queue, if it is there. */
void c10i_pool_move_to_front(c10l_pool *pool, c10l_future *future);
