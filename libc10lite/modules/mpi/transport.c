/* The transport "mpi": messages between two ranks, on a communicator of our own. */
#include "endpoint.h"
#include "module_assert.h"

#include <c10lite/library.h>

/* A bit for the rank, or for a negative one a bit for each other rank. */
static uint64_t peers_of(const mpi_endpoint *endpoint, int32_t rank) {
    const uint64_t all = UINT64_MAX >> (64 - endpoint->size);
    return rank < 0 ? all & ~((uint64_t)1 << endpoint->rank) : (uint64_t)1 << rank;
}

static c10l_status check_and_unlock(int result, const char *function) {
    const c10l_status status = mpi_check(result, function);
    mpi_unlock();
    return status;
}

static c10l_status note_and_unlock(mpi_endpoint *endpoint, int32_t rank, int result,
                                   const char *function) {
    if (result == MPI_SUCCESS)
        endpoint->peers[endpoint->transfer_count++] = peers_of(endpoint, rank);
    return check_and_unlock(result, function);
}

static c10l_status start_send(void *context, int32_t destination, int32_t channel, const void *data,
                              int32_t bytes) {
    mpi_endpoint *endpoint = context;
    if (mpi_lock_if_usable() != C10L_OK)
        return c10l_last_error();
    MODULE_ASSERT(endpoint->transfer_count < C10L_MAX_TRANSFERS && channel < CLOSE_TAG);
    const int result = MPI_Isend(data, bytes, MPI_BYTE, destination, channel, endpoint->ranks,
                                 &endpoint->transfers[endpoint->transfer_count]);
    return note_and_unlock(endpoint, destination, result, "MPI_Isend");
}

static c10l_status start_receive(void *context, int32_t source, int32_t channel, void *data,
                                 int32_t bytes) {
    mpi_endpoint *endpoint = context;
    if (mpi_lock_if_usable() != C10L_OK)
        return c10l_last_error();
    MODULE_ASSERT(endpoint->transfer_count < C10L_MAX_TRANSFERS && channel < CLOSE_TAG);
    const int result =
        MPI_Irecv(data, bytes, MPI_BYTE, source < 0 ? MPI_ANY_SOURCE : source, channel,
                  endpoint->ranks, &endpoint->transfers[endpoint->transfer_count]);
    return note_and_unlock(endpoint, source, result, "MPI_Irecv");
}

static c10l_status advance(void *context, uint64_t *pending) {
    mpi_endpoint *endpoint = context;
    *pending = 0;
    if (mpi_lock_if_usable() != C10L_OK)
        return c10l_last_error();
    int result = MPI_SUCCESS;
    for (int i = endpoint->transfer_count - 1; i >= 0 && result == MPI_SUCCESS; i--) {
        int is_done = 0;
        result = MPI_Test(&endpoint->transfers[i], &is_done, MPI_STATUS_IGNORE);
        if (result != MPI_SUCCESS || !is_done) {
            *pending |= endpoint->peers[i];
            continue;
        }
        const int last = --endpoint->transfer_count;
        endpoint->transfers[i] = endpoint->transfers[last];
        endpoint->peers[i] = endpoint->peers[last];
    }
    return check_and_unlock(result, "MPI_Test");
}

static c10l_status find_closed(void *context, uint64_t *closed) {
    const mpi_endpoint *endpoint = context;
    *closed = 0;
    if (mpi_lock_if_usable() != C10L_OK)
        return c10l_last_error();
    int result = MPI_SUCCESS;
    for (int rank = 0; rank < endpoint->size && result == MPI_SUCCESS; rank++) {
        int has_come = 0;
        result = MPI_Iprobe(rank, CLOSE_TAG, endpoint->ranks, &has_come, MPI_STATUS_IGNORE);
        *closed |= (uint64_t)(has_come != 0) << rank;
    }
    return check_and_unlock(result, "MPI_Iprobe");
}

c10l_status c10l_library_init(void) {
    static const c10l_transport transport = {
        .struct_size = sizeof transport,
        .name = "mpi",
        .open = mpi_open,
        .close = mpi_close,
        .send = start_send,
        .receive = start_receive,
        .advance = advance,
        .find_closed = find_closed,
        .branch = mpi_branch,
    };
    return c10l_register_transport(&transport);
}
