/* A profile, as its recording and its reports share it. */
#pragma once

#include "base/object.h"

#include <c10lite/library.h>
#include <c10lite/profiler.h>

enum { C10I_PROFILE_GROUPINGS = 3 };

typedef struct c10i_records {
    c10l_profile_record *items;
    size_t count;
    size_t capacity;
} c10i_records;

typedef struct c10i_profiled_thread {
    int64_t id;
    char name[16];
} c10i_profiled_thread;

/* While it is in progress it is in a list under C10I_LOCK_PROFILES, through which alone threads
 * find it and add to it. Once `stopped` is set nothing changes. A call owns its `shapes`,
 * and its `name` lies behind them. */
struct c10l_profile {
    c10i_object object;
    uint64_t number;
    int64_t start_ns;
    c10l_registration *fallback;
    c10l_profile *next_in_progress;
    _Atomic bool stopped;
    bool lost_records;

    c10i_records records[C10I_PROFILE_GROUPINGS];
    c10i_profiled_thread *threads;
    size_t thread_count;
    size_t thread_capacity;
};

/* Sorts the calls and fills in the groups. */
c10l_status c10i_profile_summarize(c10l_profile *profile);
