/* How many processors this process can really use. `root` is put before each path in /proc and
 * /sys: "" but in tests. */
#pragma once

#include "base/common.h"

/* The physical cores in the main thread's affinity mask; at least 1. */
int32_t c10i_physical_cores(const char *root);

/* The tightest cgroup v1 or v2 quota over this process, in whole processors rounded up. With none,
 * or none that can be read, INT32_MAX. */
int32_t c10i_cgroup_cpu_limit(const char *root);
