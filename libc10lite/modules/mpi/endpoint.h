#pragma once

#include <c10lite/transport.h>
#include <mpi.h>

/* The tags below this one are the library's channels. */
enum { FAREWELL_TAG = C10L_TRANSPORT_CHANNELS };

/* It lasts until MPI is finalized, when the other ranks' farewells are collected. */
typedef struct mpi_endpoint {
    MPI_Comm ranks;
    int rank;
    int size;
    bool is_closed;
    int transfer_count; /* under way */
    MPI_Request transfers[C10L_MAX_TRANSFERS];
    uint64_t peers[C10L_MAX_TRANSFERS];
    struct mpi_endpoint *next;
} mpi_endpoint;

c10l_status mpi_check(int result, const char *function);

/* Fails if MPI has been finalized, or does not take calls from this thread. */
c10l_status mpi_check_usable(void);

c10l_status mpi_open(c10l_endpoint *opened);
void mpi_close(void *context);
