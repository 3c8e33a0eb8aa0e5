/* The list of the threads that have guards, and the requests that others leave for them. */
#include "thread/guard_requests.h"

#include "base/lock.h"
#include "base/memory.h"

#include <c10lite/guard.h>
#include <stdlib.h>

struct c10i_guard_request {
    c10l_guard guard;
    c10i_guard_request *next;
};

static c10i_thread_state *first_thread; /* under C10I_LOCK_GUARDS */

void c10i_guard_requests_open(c10i_thread_state *own) {
    if (own->inbox.is_open)
        return;
    c10i_lock(C10I_LOCK_GUARDS);
    own->inbox.is_open = true;
    own->inbox.thread_number = c10i_thread_of(own->last_token);
    own->inbox.next_thread = first_thread;
    first_thread = own;
    c10i_unlock(C10I_LOCK_GUARDS);
}

void c10i_guard_requests_close(c10i_thread_state *own) {
    if (!own->inbox.is_open)
        return;
    c10i_lock(C10I_LOCK_GUARDS);
    c10i_thread_state **link = &first_thread;
    while (*link != own)
        link = &(*link)->inbox.next_thread;
    *link = own->inbox.next_thread;
    own->inbox.is_open = false;
    c10i_unlock(C10I_LOCK_GUARDS);
    c10i_serve_guard_requests(own);
}

void c10i_guard_requests_reset(c10i_thread_state *survivor) {
    survivor->inbox.next_thread = NULL;
    first_thread = survivor->inbox.is_open ? survivor : NULL;
}

c10l_status c10i_request_guard_end(c10l_guard guard) {
    c10i_guard_request *request = c10i_malloc(sizeof *request);
    C10I_TRY(c10i_status_of(request));
    request->guard = guard;
    c10i_lock(C10I_LOCK_GUARDS);
    c10i_thread_state *owner = first_thread;
    while (owner && owner->inbox.thread_number != c10i_thread_of(guard))
        owner = owner->inbox.next_thread;
    if (owner) {
        /* The owner takes its requests with no lock, since it may be holding another. */
        request->next = atomic_load(&owner->inbox.requests);
        while (!atomic_compare_exchange_weak(&owner->inbox.requests, &request->next, request)) {
        }
    }
    c10i_unlock(C10I_LOCK_GUARDS);
    if (!owner)
        free(request);
    return C10L_OK;
}

void c10i_serve_guard_requests(c10i_thread_state *own) {
    c10i_guard_request *request = atomic_exchange(&own->inbox.requests, NULL);
    while (request) {
        c10i_guard_request *next = request->next;
        if (c10l_guard_is_live(request->guard))
            c10l_guard_end(request->guard);
        free(request);
        request = next;
    }
}
