/* An endpoint of the MPI transport: this rank's end of a communicator. */
#pragma once

#include <c10lite/transport.h>
#include <mpi.h>

/* Of the empty message that tells each rank that an endpoint has closed. The tags below this one
 * are the library's channels. */
enum { CLOSE_TAG = C10L_TRANSPORT_CHANNELS };

/* An endpoint outlives its closing: it is freed as MPI is finalized, once the close messages of all
 * ranks have been received. A branch shares the communicator of an endpoint that is later in the
 * list. */
typedef struct mpi_endpoint {
    MPI_Comm ranks;
    int rank;
    int size;
    bool is_closed;
    bool is_branch;
    int transfer_count; /* under way */
    MPI_Request transfers[C10L_MAX_TRANSFERS];
    uint64_t
        peers[C10L_MAX_TRANSFERS]; /* for each transfer, a bit for each rank that it may wait for */
    struct mpi_endpoint *next;
} mpi_endpoint;

/* Turns the result of an MPI function into a status. */
c10l_status mpi_check(int result, const char *function);

/* Every call into MPI is made under this lock, since MPI_THREAD_SERIALIZED forbids two at once. It
 * also covers the endpoints. Its holder must not wait for a rank that may need an answer from
 * another thread first. */
void mpi_lock(void);
void mpi_unlock(void);

/* For the lock's holder. The second says that finalizing has begun. */
bool mpi_is_usable(void);
void mpi_stop_calls(void);
bool mpi_takes_any_thread(void);

/* Takes the lock, unless MPI has been finalized or does not take calls from this thread. */
c10l_status mpi_lock_if_usable(void);

/* MPI must be finalized by the thread that initialized it, and these see to that. */
c10l_status mpi_initialize(void);
void mpi_finalize(void);

c10l_status mpi_open(c10l_endpoint *opened);
c10l_status mpi_branch(void *context, void **branch);
void mpi_close(void *context);
