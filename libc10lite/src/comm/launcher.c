/* Reads the variables that torchrun, mpirun, Slurm and their like give to each rank. */
#include "comm/launcher.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static c10l_status read_variable(const char *name, const char **text) {
    *text = getenv(name);
    if (*text && **text)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE,
                     "%s is not set; start the ranks with `python -m c10lite.run` or torchrun, or "
                     "use the back end 'mpi' under mpirun",
                     name);
}

static c10l_status number_from_environment(const char *name, int32_t *number) {
    if (*number >= 0)
        return C10L_OK;
    const char *text;
    C10I_TRY(read_variable(name, &text));
    if (strlen(text) > 9 || text[strspn(text, "0123456789")] != '\0')
        return c10l_fail(C10L_ERROR_VALUE, "%s must be a whole number, not '%s'", name, text);
    *number = (int32_t)strtol(text, NULL, 10);
    return C10L_OK;
}

/* What launchers tell each rank: the number of ranks in the job, and that of the ranks on this host
 * or of the hosts. Those that may run under others come first. */
static const struct launcher {
    const char *ranks;
    const char *local_ranks;
    const char *hosts;
} launchers[] = {
    {"WORLD_SIZE", .local_ranks = "LOCAL_WORLD_SIZE"}, /* torchrun */
    {"WORLD_SIZE", .hosts = "GROUP_WORLD_SIZE"},
    {"WORLD_SIZE", .local_ranks = "LOCAL_SIZE"}, /* DeepSpeed */
    {"OMPI_COMM_WORLD_SIZE", .local_ranks = "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MV2_COMM_WORLD_SIZE", .local_ranks = "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_SIZE", .local_ranks = "MPI_LOCALNRANKS"}, /* MPICH and Intel MPI */
    {"SLURM_STEP_NUM_TASKS", .hosts = "SLURM_STEP_NUM_NODES"},
    {"SLURM_NTASKS", .hosts = "SLURM_NNODES"},
    {"SLURM_NTASKS", .hosts = "SLURM_JOB_NUM_NODES"},
};

/* 0 if the variable holds none. */
static long count_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* Ranks on other hosts would be awaited until the timeout. A group of another size than the job is
 * one that the program has put together itself. */
static c10l_status check_one_host(int32_t size) {
    for (size_t i = 0; i < C10I_COUNT_OF(launchers); i++) {
        const struct launcher *launcher = &launchers[i];
        const char *variable = launcher->hosts ? launcher->hosts : launcher->local_ranks;
        const long count = count_in(variable);
        if (size < 2 || count_in(launcher->ranks) != size || count < 1)
            continue;
        if (launcher->hosts ? count == 1 : count >= size)
            return C10L_OK;
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "'shm' and 'gloo' join the ranks of one host, but these %d are on several "
                         "(%s is %ld); use the back end 'mpi' under mpirun",
                         size, variable, count);
    }
    return C10L_OK;
}

c10l_status c10i_choose_group_name(const char *given, char name[C10I_NAME_CAPACITY]) {
    const char *port = "";
    if (!given) {
        C10I_TRY(read_variable("MASTER_ADDR", &given));
        C10I_TRY(read_variable("MASTER_PORT", &port));
    }
    if (snprintf(name, C10I_NAME_CAPACITY, "%s%s%s", given, *port ? ":" : "", port) >=
        C10I_NAME_CAPACITY)
        return c10l_fail(C10L_ERROR_VALUE, "the group's name has over %d bytes",
                         C10I_NAME_CAPACITY - 1);
    return C10L_OK;
}

c10l_status c10i_find_place_on_host(int32_t *rank, int32_t *size) {
    C10I_TRY(number_from_environment("RANK", rank));
    C10I_TRY(number_from_environment("WORLD_SIZE", size));
    return check_one_host(*size);
}

c10l_status c10i_check_launcher(const char *transport, int32_t size) {
    const long launched = count_in("WORLD_SIZE");
    if (size > 1 || launched <= 1)
        return C10L_OK;
    return c10l_fail(
        C10L_ERROR_RUNTIME,
        "WORLD_SIZE is %ld, but '%s' finds one rank; start the ranks with its own launcher",
        launched, transport);
}
