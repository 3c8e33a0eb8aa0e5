/* Binds threads to NUMA nodes through sysfs and system calls, so that libnuma is not needed. */
#include "base/os_affinity.h"

#include "base/error.h"

#include <c10lite/cpu.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Linux fixes this number. Its headers, which name it, do not come with musl. */
enum { MPOL_PREFERRED = 1 };

/* The most processors and nodes that Linux can be configured for. */
enum { MAX_CPUS = 8192, MAX_NODES = 1024, WORD_BITS = sizeof(unsigned long) * CHAR_BIT };

typedef struct cpu_mask {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
} cpu_mask;

/* A list is like "0-3,8,10-11". */
static void parse_cpu_list(const char *list, cpu_mask *mask) {
    CPU_ZERO_S(sizeof *mask, mask->sets);
    for (char *end; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
        const size_t first = strtoul(list, &end, 10);
        const size_t last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        for (size_t cpu = first; cpu <= last && cpu < MAX_CPUS; cpu++)
            CPU_SET_S(cpu, sizeof *mask, mask->sets);
    }
}

static c10l_status usable_cpus(int32_t node, cpu_mask *mask) {
    char path[64];
    char list[4096] = "";
    snprintf(path, sizeof path, "/sys/devices/system/node/node%d/cpulist", node);
    FILE *file;
    if (node < 0 || node >= MAX_NODES || !C10L_WITH_ROOM((file = fopen(path, "re")) != NULL))
        return c10l_fail(C10L_ERROR_VALUE, "this machine has no NUMA node %d", node);
    parse_cpu_list(fgets(list, sizeof list, file) ? list : "", mask);
    fclose(file);

    cpu_mask allowed;
    if (sched_getaffinity(getpid(), sizeof allowed, allowed.sets) == 0)
        CPU_AND_S(sizeof *mask, mask->sets, mask->sets, allowed.sets);
    if (CPU_COUNT_S(sizeof *mask, mask->sets) == 0)
        return c10l_fail(C10L_ERROR_VALUE, "this process may use no processor of NUMA node %d",
                         node);
    return C10L_OK;
}

c10l_status c10i_numa_check(int32_t node) {
    cpu_mask mask;
    return usable_cpus(node, &mask);
}

c10l_status c10i_thread_bind(int32_t node) {
    cpu_mask mask;
    C10I_TRY(usable_cpus(node, &mask));
    if (sched_setaffinity(0, sizeof mask, mask.sets) != 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "cannot move a thread to NUMA node %d: %m", node);
    /* Containers often forbid this call. New pages then go to the node that first touches them. */
    unsigned long nodes[MAX_NODES / WORD_BITS] = {0};
    nodes[node / WORD_BITS] = 1UL << (node % WORD_BITS);
    syscall(SYS_set_mempolicy, MPOL_PREFERRED, nodes, MAX_NODES + 1);
    return C10L_OK;
}

void c10i_thread_unbind(void) {
    cpu_mask mask;
    if (sched_getaffinity(getpid(), sizeof mask, mask.sets) == 0)
        sched_setaffinity(0, sizeof mask, mask.sets);
}
