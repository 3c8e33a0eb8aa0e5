/* Counts physical cores from the affinity mask and sysfs, and reads the CPU quota of cgroups. */
#include "base/cpu_count.h"

#include <c10lite/cpu.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_CPUS = 8192,   /* the most that Linux can be configured for */
    MOUNT_FIELDS = 32, /* a line of mountinfo has ten, and a few optional ones */
};

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return NULL;
    FILE *file;
    return C10L_WITH_ROOM((file = fopen(path, "re")) != NULL || errno != ENOMEM) ? file : NULL;
}

/* Reads the first two numbers of a file. One that is missing, as "max" is, reads as -1. */
static void read_numbers(const char *folder, const char *name, int64_t numbers[2]) {
    char line[64] = "";
    FILE *file = open_in(folder, name);
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        fclose(file);
    }
    char *cursor = line;
    for (int i = 0; i < 2; i++) {
        const char *start = cursor;
        const int64_t number = strtoll(start, &cursor, 10);
        numbers[i] = cursor == start ? -1 : number;
    }
}

static int64_t read_number(const char *folder, const char *name) {
    int64_t numbers[2];
    read_numbers(folder, name, numbers);
    return numbers[0];
}

int32_t c10i_physical_cores(const char *root) {
    cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE];
    cpu_set_t cores[MAX_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(getpid(), sizeof allowed, allowed) != 0)
        return (int32_t)c10i_max(sysconf(_SC_NPROCESSORS_ONLN), 1);

    CPU_ZERO_S(sizeof cores, cores);
    for (size_t cpu = 0; cpu < MAX_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof allowed, allowed))
            continue;
        /* A core goes by the number of its first hardware thread. */
        char name[96];
        snprintf(name, sizeof name, "sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list",
                 cpu);
        const int64_t first = read_number(root, name);
        CPU_SET_S(first >= 0 && first < MAX_CPUS ? (size_t)first : cpu, sizeof cores, cores);
    }
    return (int32_t)c10i_max(CPU_COUNT_S(sizeof cores, cores), 1);
}

static bool lists_cpu(const char *comma_separated) {
    for (const char *item = comma_separated; *item; item += *item == ',') {
        const size_t length = strcspn(item, ",");
        if (length == strlen("cpu") && strncmp(item, "cpu", length) == 0)
            return true;
        item += length;
    }
    return false;
}

/* Finds this process's group in the v2 hierarchy, or in the v1 one with the cpu controller. */
static bool find_group(const char *root, bool v2, char group[PATH_MAX]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    bool found = false;
    char line[PATH_MAX];
    while (!found && fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        found = rest && (v2 ? *controllers == '\0' : lists_cpu(controllers));
        if (found)
            snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return found;
}

static int64_t limit_of_group(const char *folder, bool v2) {
    int64_t quota_and_period[2];
    if (v2) {
        read_numbers(folder, "cpu.max", quota_and_period);
    } else {
        quota_and_period[0] = read_number(folder, "cpu.cfs_quota_us");
        quota_and_period[1] = read_number(folder, "cpu.cfs_period_us");
    }
    if (quota_and_period[0] <= 0 || quota_and_period[1] <= 0)
        return INT32_MAX;
    return c10i_ceil_div(quota_and_period[0], quota_and_period[1]);
}

/* The least limit from this process's group up to the top of one mount, which shows the part of
 * the hierarchy under `subtree`. */
static int64_t limit_of_mount(const char *root, const char *subtree, const char *mount, bool v2) {
    char group[PATH_MAX];
    if (!find_group(root, v2, group))
        return INT32_MAX;
    const size_t shared = strcmp(subtree, "/") == 0 ? 0 : strlen(subtree);
    const bool visible = strncmp(group, subtree, shared) == 0 && !strstr(group, "/..") &&
                         (group[shared] == '/' || group[shared] == '\0');

    char folder[PATH_MAX];
    const char *below = visible ? group + shared : "";
    if (snprintf(folder, sizeof folder, "%s%s%s", root, mount, below) >= (int)sizeof folder)
        return INT32_MAX;
    char *top_end = folder + strlen(root) + strlen(mount);
    int64_t limit = limit_of_group(folder, v2);
    for (char *slash; (slash = strrchr(top_end, '/')) != NULL;) {
        *slash = '\0';
        limit = c10i_min(limit, limit_of_group(folder, v2));
    }
    return limit;
}

/* mountinfo writes a space in a path as \040. */
static char *unescape_octal(char *text) {
    char *to = text;
    for (const char *from = text; *from; to++) {
        if (from[0] == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
            from += 4;
        } else {
            *to = *from++;
        }
    }
    *to = '\0';
    return text;
}

/* A line is: id, parent, device, subtree, mount point, ..., "-", type, source, options. */
static int64_t limit_of_mount_line(const char *root, char *line) {
    char *fields[MOUNT_FIELDS];
    int count = 0;
    line[strcspn(line, "\n")] = '\0';
    while (line && count < MOUNT_FIELDS)
        fields[count++] = strsep(&line, " ");
    if (count < 10)
        return INT32_MAX;
    const char *type = fields[count - 3];
    const bool v2 = strcmp(type, "cgroup2") == 0;
    if (!v2 && !(strcmp(type, "cgroup") == 0 && lists_cpu(fields[count - 1])))
        return INT32_MAX;
    return limit_of_mount(root, unescape_octal(fields[3]), unescape_octal(fields[4]), v2);
}

int32_t c10i_cgroup_cpu_limit(const char *root) {
    int64_t limit = INT32_MAX;
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    if (mounts) {
        char line[PATH_MAX];
        while (fgets(line, sizeof line, mounts))
            limit = c10i_min(limit, limit_of_mount_line(root, line));
        fclose(mounts);
    }
    return (int32_t)limit;
}
