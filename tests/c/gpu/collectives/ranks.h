/* Threads as the ranks of a group with the device transport "nccl", each on a device of its own. */
#pragma once

#include "support/test.h"

enum { MOST_RANKS = 4 };

typedef struct member {
    c10l_group *group;
    int32_t rank;
    int32_t size;
    c10l_device device;
    const char *case_name;
} member;

/* A case that runs on each rank, in a group of one and then in one of all devices. It is reported
 * as skipped with no NCCL. The current device is not the rank's where there are several, so a call
 * that went by that would fail. No op may fall back. */
#define RANK_TEST(name) TEST_ON_RANKS(name, 1, MOST_RANKS)

/* The same for exactly two ranks, which is skipped with one device. */
#define PAIR_TEST(name) TEST_ON_RANKS(name, 2, 2)

#define TEST_ON_RANKS(name, least, most)                                                           \
    static void name##_body(const member *self);                                                   \
    TEST(name) {                                                                                   \
        run_on_ranks(#name, name##_body, least, most);                                             \
    }                                                                                              \
    static void name##_body(const member *self)

void run_on_ranks(const char *name, void (*body)(const member *), int32_t least, int32_t most);

/* For a subset; a join also needs the name, the rank and the size. */
c10l_group_options nccl_options(void);

/* A variable of the host's NCCL, or NULL with another one. */
void *host_nccl_variable(const char *name);

/* Deferred copies, on the rank's device and on the CPU. */
c10l_tensor *on_device(const member *self, c10l_tensor *tensor);
c10l_tensor *on_cpu(c10l_tensor *tensor);

/* `first`, `first` + 1, ... as float32 on the CPU. It is deferred. */
c10l_tensor *ramp_from(int64_t first, int64_t count);

/* These fill in the size of the description. The second defers the work. */
c10l_status run_call(const member *self, c10l_collective call);
c10l_work *start_call(const member *self, c10l_collective call);
