/* Opens and closes endpoints, and starts and ends MPI unless the host program or mpi4py does. */
#include "endpoint.h"

#include <c10lite/cpu.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER; /* taken before mpi_lock */
static mpi_endpoint *endpoints;
static pid_t
    owner; /* the process that has opened endpoints, or 0; a forked child must not finalize */

c10l_status mpi_check(int result, const char *function) {
    if (result == MPI_SUCCESS)
        return C10L_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    MPI_Error_string(result, text, &(int){0});
    return c10l_fail(C10L_ERROR_RUNTIME, "%s failed: %s", function, text);
}

static void send_close_messages(mpi_endpoint *endpoint) {
    for (int rank = 0; rank < endpoint->size && !endpoint->is_closed && !endpoint->is_branch;
         rank++) {
        MPI_Request request;
        if (MPI_Isend(NULL, 0, MPI_BYTE, rank, CLOSE_TAG, endpoint->ranks, &request) == MPI_SUCCESS)
            MPI_Request_free(&request); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
    endpoint->is_closed = true;
}

void mpi_close(void *context) {
    mpi_lock();
    if (mpi_is_usable())
        send_close_messages(context);
    mpi_unlock();
}

/* Whether a call has given up on another rank, which may never come. */
static bool has_given_up(void) {
    for (const mpi_endpoint *endpoint = endpoints; endpoint; endpoint = endpoint->next) {
        if (endpoint->transfer_count > 0)
            return true;
    }
    return false;
}

/* The delete callback of an attribute of MPI_COMM_SELF, which MPI_Finalize runs first, no matter
 * who calls it. */
static int before_finalize(MPI_Comm self, int key, void *value, void *context) {
    (void)self, (void)key, (void)value, (void)context;
    mpi_lock();
    mpi_stop_calls();
    for (mpi_endpoint *endpoint = endpoints; endpoint; endpoint = endpoint->next)
        send_close_messages(endpoint);
    while (endpoints && !has_given_up()) {
        mpi_endpoint *endpoint = endpoints;
        for (int rank = 0; rank < endpoint->size && !endpoint->is_branch; rank++)
            MPI_Recv(NULL, 0, MPI_BYTE, rank, CLOSE_TAG, endpoint->ranks, MPI_STATUS_IGNORE);
        if (!endpoint->is_branch)
            MPI_Comm_free(&endpoint->ranks);
        endpoints = endpoint->next;
        free(endpoint);
    }
    mpi_unlock();
    return MPI_SUCCESS;
}

/* Finalizing waits for all ranks. A process that fails skips it, so that mpirun ends the job. */
static void finalize_at_exit(int status, void *unused) {
    (void)unused;
    if (status != 0 || owner != getpid())
        return;
    mpi_lock();
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    const bool is_due = !is_finalized && !has_given_up();
    if (is_due)
        mpi_stop_calls();
    mpi_unlock();
    if (is_due)
        mpi_finalize();
}

static c10l_status initialize_once(void) {
    mpi_lock();
    int is_initialized = 0;
    MPI_Initialized(&is_initialized);
    const c10l_status status = is_initialized ? C10L_OK : mpi_initialize();
    if (!is_initialized && status == C10L_OK)
        on_exit(finalize_at_exit, NULL);
    mpi_unlock();
    return status;
}

static c10l_status watch_finalizing(void) {
    if (owner)
        return C10L_OK;
    int key;
    if (mpi_check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, before_finalize, &key, NULL),
                  "MPI_Comm_create_keyval") ||
        mpi_check(MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL), "MPI_Comm_set_attr"))
        return c10l_last_error();
    owner = getpid();
    return C10L_OK;
}

/* What each rank tells all others as an endpoint opens. */
typedef struct rank_identity {
    int first_on_node;  /* the lowest rank that it can share memory with */
    char partition[32]; /* C10LITE_HOST, which divides a node into several hosts */
    char name[sizeof((c10l_endpoint){0}.name)];
} rank_identity;

static c10l_status find_identity(const mpi_endpoint *endpoint, rank_identity *own) {
    const char *partition = getenv("C10LITE_HOST");
    snprintf(own->partition, sizeof own->partition, "%s", partition ? partition : "");
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(own->name, sizeof own->name, "mpi %d %lld.%ld", getpid(), (long long)now.tv_sec,
             now.tv_nsec);
    MPI_Comm node;
    if (mpi_check(
            MPI_Comm_split_type(endpoint->ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node),
            "MPI_Comm_split_type"))
        return c10l_last_error();
    const int result =
        MPI_Allreduce(&endpoint->rank, &own->first_on_node, 1, MPI_INT, MPI_MIN, node);
    MPI_Comm_free(&node);
    return mpi_check(result, "MPI_Allreduce");
}

/* Makes the lowest rank of each host its leader, whose name the host's ranks all take. */
static c10l_status find_hosts(const mpi_endpoint *endpoint, c10l_endpoint *opened) {
    rank_identity own = {0};
    rank_identity all[C10L_MAX_RANKS];
    if (find_identity(endpoint, &own) ||
        mpi_check(
            MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, endpoint->ranks),
            "MPI_Allgather"))
        return c10l_last_error();
    for (int rank = 0; rank < endpoint->size; rank++) {
        int leader = 0;
        while (all[leader].first_on_node != all[rank].first_on_node ||
               strcmp(all[leader].partition, all[rank].partition) != 0)
            leader++;
        opened->leaders[rank] = leader;
    }
    memcpy(opened->name, all[opened->leaders[endpoint->rank]].name, sizeof opened->name);
    return C10L_OK;
}

/* Lets other threads call MPI until all ranks have come, since a rank may need them to get here.
 * After that, the blocking calls that open an endpoint end soon. */
static c10l_status await_ranks(void) {
    enum { POLL_NS = 200000 }; /* little beside the opening itself */
    if (mpi_lock_if_usable() != C10L_OK)
        return c10l_last_error();
    MPI_Request barrier;
    c10l_status status = watch_finalizing();
    if (status == C10L_OK)
        status = mpi_check(MPI_Ibarrier(MPI_COMM_WORLD, &barrier), "MPI_Ibarrier");
    mpi_unlock();
    for (int is_done = 0; status == C10L_OK && !is_done;) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
        if (mpi_lock_if_usable() != C10L_OK)
            return c10l_last_error();
        status = mpi_check(MPI_Test(&barrier, &is_done, MPI_STATUS_IGNORE), "MPI_Test");
        mpi_unlock();
    }
    return status;
}

static c10l_status allocate_endpoint(mpi_endpoint **endpoint) {
    if (C10L_WITH_ROOM((*endpoint = calloc(1, sizeof **endpoint)) != NULL))
        return C10L_OK;
    c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "there is no memory for an MPI endpoint");
    return C10L_ERROR_OUT_OF_MEMORY;
}

c10l_status mpi_branch(void *context, void **branch) {
    const mpi_endpoint *trunk = context;
    if (mpi_lock_if_usable() != C10L_OK)
        return c10l_last_error();
    mpi_endpoint *endpoint = NULL;
    const c10l_status status = mpi_takes_any_thread() ? allocate_endpoint(&endpoint) : C10L_OK;
    if (endpoint) {
        *endpoint = (mpi_endpoint){trunk->ranks, trunk->rank, trunk->size, .is_branch = true,
                                   .next = endpoints};
        endpoints = endpoint;
    }
    *branch = endpoint;
    mpi_unlock();
    return status;
}

static c10l_status open_locked(c10l_endpoint *opened) {
    *opened = (c10l_endpoint){0};
    MPI_Comm_rank(MPI_COMM_WORLD, &opened->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &opened->size);
    if (opened->size > C10L_MAX_RANKS)
        return c10l_fail(C10L_ERROR_VALUE, "a group has at most %d ranks, but MPI has %d",
                         C10L_MAX_RANKS, opened->size);
    mpi_endpoint *endpoint;
    if (allocate_endpoint(&endpoint) != C10L_OK)
        return c10l_last_error();
    if (mpi_check(MPI_Comm_dup(MPI_COMM_WORLD, &endpoint->ranks), "MPI_Comm_dup")) {
        free(endpoint);
        return c10l_last_error();
    }
    MPI_Comm_set_errhandler(endpoint->ranks, MPI_ERRORS_RETURN);
    endpoint->rank = opened->rank;
    endpoint->size = opened->size;
    endpoint->next = endpoints;
    opened->context = endpoints = endpoint;
    return find_hosts(endpoint, opened);
}

c10l_status mpi_open(c10l_endpoint *opened) {
    pthread_mutex_lock(&opening);
    c10l_status status;
    if (initialize_once() || await_ranks() || mpi_lock_if_usable()) {
        status = c10l_last_error();
    } else {
        status = open_locked(opened);
        mpi_unlock();
    }
    pthread_mutex_unlock(&opening);
    return status;
}
