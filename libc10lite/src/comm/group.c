/* Joining and leaving a group. */
#include "comm/group.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/os_thread.h"
#include "comm/network.h"

#include <stdio.h>

enum { NAME_CAPACITY = 512 };

static void finalize_group(void *object) {
    c10l_group *group = object;
    if (group->fork_count == c10i_fork_count()) {
        c10i_team_leave(&group->team);
        if (group->transport)
            group->transport->close(group->endpoint.context);
    }
    c10i_segment_close(&group->team.segment);
    c10l_release(group->team.poll_context);
    if (!group->has_transfers)
        free(group->wire);
}

static const c10i_class group_class = {.finalize = finalize_group};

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

static c10l_status choose_name(const char *given, char name[NAME_CAPACITY]) {
    const char *port = "";
    if (!given) {
        C10I_TRY(read_variable("MASTER_ADDR", &given));
        C10I_TRY(read_variable("MASTER_PORT", &port));
    }
    if (snprintf(name, NAME_CAPACITY, "%s%s%s", given, *port ? ":" : "", port) >= NAME_CAPACITY)
        return c10l_fail(C10L_ERROR_VALUE, "the group's name has over %d bytes", NAME_CAPACITY - 1);
    return C10L_OK;
}

static c10l_status join_team(c10l_group *group, const char *given_name) {
    const c10l_endpoint *endpoint = &group->endpoint;
    if (endpoint->size < 1 || endpoint->size > C10L_MAX_RANKS || endpoint->rank >= endpoint->size)
        return c10l_fail(C10L_ERROR_VALUE,
                         "a group has 1 to %d ranks, counted from 0; got rank %d of %d",
                         C10L_MAX_RANKS, endpoint->rank, endpoint->size);
    c10i_team *team = &group->team;
    for (int32_t rank = 0; rank < endpoint->size; rank++) {
        if (rank == endpoint->rank)
            team->rank = team->size;
        if (endpoint->leaders[rank] == endpoint->leaders[endpoint->rank])
            team->group_ranks[team->size++] = rank;
    }
    if (team->size < endpoint->size) {
        group->wire = c10i_malloc(sizeof *group->wire);
        C10I_TRY(c10i_status_of(group->wire));
    }
    char name[NAME_CAPACITY];
    C10I_TRY(choose_name(given_name, name));
    return c10i_team_join(team, name);
}

static c10l_status join(c10l_group *group, const c10l_group_options *options) {
    c10l_endpoint *endpoint = &group->endpoint;
    if (!options->backend || strcmp(options->backend, "shm") == 0) {
        *endpoint = (c10l_endpoint){.rank = options->rank, .size = options->size};
        C10I_TRY(number_from_environment("RANK", &endpoint->rank));
        C10I_TRY(number_from_environment("WORLD_SIZE", &endpoint->size));
        C10I_TRY(check_one_host(endpoint->size));
        return join_team(group, options->name);
    }
    const c10l_transport *transport = c10i_find_transport(options->backend);
    C10I_TRY(c10i_status_of(transport));
    C10I_TRY(transport->open(endpoint));
    group->transport = transport;
    const long launched = count_in("WORLD_SIZE");
    if (endpoint->size == 1 && launched > 1)
        return c10l_fail(
            C10L_ERROR_RUNTIME,
            "WORLD_SIZE is %ld, but '%s' finds one rank; start the ranks with its own launcher",
            launched, transport->name);
    return join_team(group, endpoint->name);
}

c10l_group *c10l_group_join(const c10l_group_options *options) {
    if (!options) {
        c10i_null_argument("group_join", "options");
        return NULL;
    }
    if (c10i_check_struct_size("group_join", options->struct_size, sizeof *options) != C10L_OK)
        return NULL;
    c10l_capsule *poll_context = c10l_capsule_new(options->poll_context, options->poll_deleter);
    c10l_group *group = poll_context ? c10i_object_new_zeroed(&group_class, sizeof *group) : NULL;
    if (!group) {
        c10l_release(poll_context);
        return NULL;
    }
    group->fork_count = c10i_fork_count();
    group->team.timeout_ns = options->timeout_ns <= 0 ? C10I_FOREVER : options->timeout_ns;
    group->team.poll = options->poll;
    group->team.poll_context = poll_context;
    if (join(group, options) == C10L_OK)
        return group;
    c10i_error_add_context("group_join");
    c10l_release(group);
    return NULL;
}

int32_t c10l_group_rank(const c10l_group *group) {
    if (!group)
        c10i_null_argument("group_rank", "group");
    return group ? group->endpoint.rank : -1;
}

int32_t c10l_group_size(const c10l_group *group) {
    if (!group)
        c10i_null_argument("group_size", "group");
    return group ? group->endpoint.size : -1;
}
