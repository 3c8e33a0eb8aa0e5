#include "base/cpu_count.h"
#include "support/test.h"

#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[PATH_MAX];

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static void remove_root(void *unused) {
    (void)unused;
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void make_root(void) {
    snprintf(root, sizeof root, "%s", "/tmp/c10lite-root-XXXXXX");
    CHECK(mkdtemp(root));
    MADE(c10l_capsule_new(NULL, remove_root));
}

static void put(const char *name, const char *text) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root) + 1; (slash = strchr(slash, '/')) != NULL; slash++) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

TEST(the_tightest_v2_quota_up_the_tree_counts) {
    make_root();
    CHECK_EQ(c10i_cgroup_cpu_limit(root), INT32_MAX);
    put("proc/self/mountinfo", "1 0 8:1 / / rw - ext4 /dev/sda rw\n"
                               "2 1 0:2 / /c\\040g rw shared:4 - cgroup2 cgroup2 rw\n");
    put("proc/self/cgroup", "0::/pod/box\n");
    put("c g/pod/box/cpu.max", "max 100000\n");
    CHECK_EQ(c10i_cgroup_cpu_limit(root), INT32_MAX);
    put("c g/pod/cpu.max", "250000 100000\n");
    CHECK_EQ(c10i_cgroup_cpu_limit(root), 3);
    put("c g/pod/box/cpu.max", "5000 100000\n");
    CHECK_EQ(c10i_cgroup_cpu_limit(root), 1);

    /* A group outside the namespace cannot be read, but the top of the mount can. */
    put("proc/self/cgroup", "0::/../pod/box\n");
    put("c g/cpu.max", "400000 100000\n");
    CHECK_EQ(c10i_cgroup_cpu_limit(root), 4);
}

TEST(a_hybrid_host_has_its_quota_on_v1) {
    make_root();
    put("proc/self/mountinfo", "1 0 0:1 / /unified rw - cgroup2 cgroup2 rw\n"
                               "2 0 0:2 /docker/a /cpuset rw - cgroup cgroup rw,cpuset\n"
                               "3 0 0:3 /docker/a /cpu rw - cgroup cgroup rw,cpu,cpuacct\n");
    put("proc/self/cgroup", "4:cpuset:/elsewhere\n3:cpuacct,cpu:/docker/a/job\n0::/\n");
    put("cpuset/cpu.cfs_quota_us", "100000\n");
    put("cpuset/cpu.cfs_period_us", "100000\n");
    put("cpu/cpu.cfs_quota_us", "-1\n");
    put("cpu/cpu.cfs_period_us", "100000\n");
    CHECK_EQ(c10i_cgroup_cpu_limit(root), INT32_MAX);
    put("cpu/job/cpu.cfs_quota_us", "100000\n");
    put("cpu/job/cpu.cfs_period_us", "50000\n");
    CHECK_EQ(c10i_cgroup_cpu_limit(root), 2);
}

TEST(hardware_threads_of_one_core_count_once) {
    make_root();
    cpu_set_t allowed;
    CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    CHECK_EQ(c10i_physical_cores(root), CPU_COUNT(&allowed));
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        char name[96];
        snprintf(name, sizeof name, "sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list",
                 cpu);
        if (CPU_ISSET(cpu, &allowed))
            put(name, "0-1023\n");
    }
    CHECK_EQ(c10i_physical_cores(root), 1);
}
