/* Under mpirun: all_reduce BYTES ROUNDS. In each round it prints our time for a sum of floats, then
 * MPI's. */
#include "timing.h"

#include <c10lite/c10lite.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static c10l_group *group;

static void ours(void *x) {
    if (c10l_all_reduce(group, x, C10L_REDUCE_SUM) != C10L_OK)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

static void theirs(void *x) {
    MPI_Allreduce(MPI_IN_PLACE, c10l_data(x), (int)c10l_numel(x), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
}

static c10l_group *join(void) {
    char name[32];
    snprintf(name, sizeof name, "bench %d", getpid());
    MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);
    c10l_group_options options = {.struct_size = sizeof options, .name = name, .timeout_ns = -1};
    MPI_Comm_rank(MPI_COMM_WORLD, &options.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &options.size);
    return c10l_group_join(&options);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    MPI_Init(NULL, NULL);
    C10L_SCOPED(c10l_scope_begin());
    group = c10l_defer(join());
    const int64_t count = strtol(argv[1], NULL, 10) / 4;
    c10l_tensor *x = c10l_defer(c10l_ones(&count, 1));
    ours(x);
    theirs(x);
    const int32_t size = c10l_group_size(group);
    if (((float *)c10l_data(x))[count - 1] != (float)(size * size) || c10l_zero_(x))
        MPI_Abort(MPI_COMM_WORLD, 1);
    const int calls = (int)(1 + (1 << 20) / count);
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
        const double seconds[] = {best_seconds(ours, x, calls, 10),
                                  best_seconds(theirs, x, calls, 10)};
        if (c10l_group_rank(group) == 0)
            printf("%g %g\n", seconds[0], seconds[1]);
    }
    MPI_Finalize();
}
