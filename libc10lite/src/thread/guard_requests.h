/* Ending the guard of another thread, which a generator does when it changes threads. */
#pragma once

#include "thread/state.h"

/* A token is its thread's number above a serial number. */
enum { C10I_SERIAL_BITS = 40 };

static inline uint64_t c10i_thread_of(c10l_guard guard) {
    return guard >> C10I_SERIAL_BITS;
}

/* Has the guard's own thread end it, before that next reads or changes a setting. If the guard or
 * its thread has ended already, nothing happens. */
c10l_status c10i_request_guard_end(c10l_guard guard);

/* The calling thread takes requests between these two. Each may be repeated. */
void c10i_guard_requests_open(c10i_thread_state *own);
void c10i_guard_requests_close(c10i_thread_state *own);

/* Called in the child of a fork, with the state of the one thread that it has. */
void c10i_guard_requests_reset(c10i_thread_state *survivor);
