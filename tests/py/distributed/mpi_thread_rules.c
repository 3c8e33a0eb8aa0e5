/* Loaded into a rank before MPI, this ends it when it breaks a rule of MPI_THREAD_SERIALIZED. */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static pid_t main_thread;
static atomic_int calls_under_way;

static void require(int holds, const char *rule) {
    if (!holds) {
        fprintf(stderr, "broken: %s\n", rule);
        _exit(1);
    }
}

static void enter(void) {
    require(calls_under_way++ == 0, "one call at a time");
    sched_yield(); /* so that one core is enough to show an overlap */
}

static int leave(int result) {
    calls_under_way--;
    return result;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    (void)required;
    main_thread = gettid();
    return PMPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, provided);
}

int MPI_Finalize(void) {
    require(gettid() == main_thread, "the thread that initialized finalizes");
    puts("finalized");
    return PMPI_Finalize();
}

int MPI_Comm_dup(MPI_Comm ranks, MPI_Comm *copy) {
    enter();
    return leave(PMPI_Comm_dup(ranks, copy));
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm ranks, MPI_Request *request) {
    enter();
    return leave(PMPI_Isend(data, count, type, destination, tag, ranks, request));
}

int MPI_Irecv(void *data, int count, MPI_Datatype type, int source, int tag, MPI_Comm ranks,
              MPI_Request *request) {
    enter();
    return leave(PMPI_Irecv(data, count, type, source, tag, ranks, request));
}

int MPI_Test(MPI_Request *request, int *is_done, MPI_Status *status) {
    enter();
    return leave(PMPI_Test(request, is_done, status));
}

int MPI_Iprobe(int source, int tag, MPI_Comm ranks, int *has_come, MPI_Status *status) {
    enter();
    return leave(PMPI_Iprobe(source, tag, ranks, has_come, status));
}
