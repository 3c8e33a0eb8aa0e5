/* A profile of the ops that run. It is a boxed fallback on C10L_KEY_PROFILER, registered only while
 * some profile is in progress. */
#ifndef C10LITE_PROFILER_H
#define C10LITE_PROFILER_H

#include <c10lite/guard.h>
#include <c10lite/object.h>

typedef struct c10l_profile c10l_profile;

/* One call of an op, or the sum of several. Times are in nanoseconds. "Self" leaves out the ops
 * that it called on the same thread. Bytes are those of the tensors that were allocated. */
typedef struct c10l_profile_record {
    const char *name;   /* as in c10l_schema */
    const char *shapes; /* of the tensor arguments, as in "[[2, 3], [3]]" */
    int64_t count;
    int64_t total_ns;
    int64_t self_ns;
    int64_t total_bytes;
    int64_t self_bytes;
    int64_t start_ns; /* of the first call, from the start of the profile */
    int64_t thread;   /* the system's number for the thread of the first call */
} c10l_profile_record;

/* A profile that is in progress and has no thread yet. */
C10L_API c10l_profile *c10l_profile_new(void);

/* Sends this thread's ops to the profile, and those of threads that get this thread's state. */
C10L_API c10l_guard c10l_profile_begin(c10l_profile *profile);

/* Starts a record of your own in this thread's profile, if it has one. The record counts as a call
 * of an op with that name, and ends when the result is released. */
typedef struct c10l_profile_range c10l_profile_range;
C10L_API c10l_profile_range *c10l_profile_range_new(const char *name);

/* Ends it on all threads. Fails if it had no memory for some of its records; the rest can be read.
 */
C10L_API c10l_status c10l_profile_stop(c10l_profile *profile);

typedef int32_t c10l_profile_grouping;
enum {
    C10L_PROFILE_EACH_CALL = 0,
    C10L_PROFILE_BY_OP = 1, /* `shapes` are then those of the call that took longest */
    C10L_PROFILE_BY_OP_AND_SHAPES = 2,
};

/* The rest take a profile that has been stopped. */

/* Stores the records, which are valid while the profile lives, and returns their number, or -1.
 * Calls are in the order of their start, and groups by falling self time. */
C10L_API int64_t c10l_profile_records(const c10l_profile *profile, c10l_profile_grouping grouping,
                                      const c10l_profile_record **records);

/* A table of any such records, one to a line. */
C10L_API c10l_string *c10l_profile_table(const c10l_profile_record *records, int64_t count);

/* Writes a file for chrome://tracing or Perfetto, with a row per thread. */
C10L_API c10l_status c10l_profile_export_chrome_trace(const c10l_profile *profile,
                                                      const char *path);

#endif
