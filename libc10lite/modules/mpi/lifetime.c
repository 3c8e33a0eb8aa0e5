/* Opens and closes endpoints, and starts and ends MPI unless the host program or mpi4py does. */
#include "endpoint.h"

#include <c10lite/cpu.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The lock covers the two variables below it, and is held while an endpoint opens. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static mpi_endpoint *endpoints;
static pid_t owner; /* the process that has run start(), or 0; a forked child must not finalize */

c10l_status mpi_check(int result, const char *function) {
    if (result == MPI_SUCCESS)
        return C10L_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    MPI_Error_string(result, text, &(int){0});
    return c10l_fail(C10L_ERROR_RUNTIME, "%s failed: %s", function, text);
}

static bool is_finalized(void) {
    int answer = 0;
    MPI_Finalized(&answer);
    return answer;
}

static bool takes_this_thread(void) {
    int level = MPI_THREAD_SINGLE;
    int is_main = 0;
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main);
    return is_main || level >= MPI_THREAD_SERIALIZED;
}

c10l_status mpi_check_usable(void) {
    if (is_finalized())
        return c10l_fail(C10L_ERROR_RUNTIME, "MPI has been finalized");
    if (!takes_this_thread())
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "MPI was initialized for calls from its main thread only");
    return C10L_OK;
}

static void send_close_messages(mpi_endpoint *endpoint) {
    for (int rank = 0; rank < endpoint->size && !endpoint->is_closed; rank++) {
        MPI_Request request;
        if (MPI_Isend(NULL, 0, MPI_BYTE, rank, CLOSE_TAG, endpoint->ranks, &request) == MPI_SUCCESS)
            MPI_Request_free(&request); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
    endpoint->is_closed = true;
}

void mpi_close(void *context) {
    if (!is_finalized() && takes_this_thread())
        send_close_messages(context);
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
    for (mpi_endpoint *endpoint = endpoints; endpoint; endpoint = endpoint->next)
        send_close_messages(endpoint);
    while (endpoints && !has_given_up()) {
        mpi_endpoint *endpoint = endpoints;
        for (int rank = 0; rank < endpoint->size; rank++)
            MPI_Recv(NULL, 0, MPI_BYTE, rank, CLOSE_TAG, endpoint->ranks, MPI_STATUS_IGNORE);
        MPI_Comm_free(&endpoint->ranks);
        endpoints = endpoint->next;
        free(endpoint);
    }
    return MPI_SUCCESS;
}

/* Finalizing waits for all ranks. A process that fails skips it, so that mpirun ends the job. */
static void finalize_at_exit(int status, void *unused) {
    (void)unused;
    if (status == 0 && owner == getpid() && !is_finalized() && !has_given_up())
        MPI_Finalize();
}

static c10l_status start(void) {
    int is_initialized = 0;
    MPI_Initialized(&is_initialized);
    if (!is_initialized) {
        if (mpi_check(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &(int){0}),
                      "MPI_Init_thread"))
            return c10l_last_error();
        on_exit(finalize_at_exit, NULL);
    }
    if (mpi_check_usable() != C10L_OK)
        return c10l_last_error();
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

static c10l_status open_locked(c10l_endpoint *opened) {
    if (start() != C10L_OK)
        return c10l_last_error();
    *opened = (c10l_endpoint){0};
    MPI_Comm_rank(MPI_COMM_WORLD, &opened->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &opened->size);
    if (opened->size > C10L_MAX_RANKS)
        return c10l_fail(C10L_ERROR_VALUE, "a group has at most %d ranks, but MPI has %d",
                         C10L_MAX_RANKS, opened->size);
    mpi_endpoint *endpoint;
    if (!C10L_WITH_ROOM((endpoint = calloc(1, sizeof *endpoint)) != NULL))
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "there is no memory for an MPI endpoint");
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
    pthread_mutex_lock(&lock);
    const c10l_status status = open_locked(opened);
    pthread_mutex_unlock(&lock);
    return status;
}
