/* Binary search with no branches. Several values go down the same steps side by side, so that their
 * loads overlap. */
#include "cpu/reduce/search.h"

#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu_kernels.h"

enum {
    GROUP = 8,      /* values that are sought side by side, which fit the registers */
    CHUNK = 512,    /* values that are converted at a time, on the stack */
    STEP_COST = 16, /* in multiply-adds */
};

typedef void search_loop(int64_t *places, const void *sorted, int64_t length, const void *values,
                         int64_t count, bool right);

/* A NaN among the sorted numbers is above all others, and one that is sought goes to the end. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_SEARCH(name, type)                                                                  \
    C10I_INLINE void name##_group(int64_t *places, const type *sorted, int64_t length,             \
                                  const type *values, int count, bool right) {                     \
        int64_t low[GROUP] = {0};                                                                  \
        for (int64_t left = length; left > 0; left /= 2) {                                         \
            const int64_t step = left - left / 2;                                                  \
            _Pragma("GCC unroll 8") for (int i = 0; i < count; i++) {                              \
                const type middle = sorted[low[i] + step - 1];                                     \
                low[i] += step & -(int64_t)(right ? middle <= values[i] : middle < values[i]);     \
            }                                                                                      \
        }                                                                                          \
        for (int i = 0; i < count; i++)                                                            \
            places[i] = values[i] == values[i] ? low[i] : length;                                  \
    }                                                                                              \
    void name(int64_t *places, const void *sorted, int64_t length, const void *values,             \
              int64_t count, bool right) {                                                         \
        const type *sought = values;                                                               \
        int64_t i = 0;                                                                             \
        for (; right && i + GROUP <= count; i += GROUP)                                            \
            name##_group(places + i, sorted, length, sought + i, GROUP, true);                     \
        for (; i + GROUP <= count; i += GROUP)                                                     \
            name##_group(places + i, sorted, length, sought + i, GROUP, false);                    \
        for (; i < count; i++)                                                                     \
            name##_group(places + i, sorted, length, sought + i, 1, right);                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static search_loop search_f32, search_i32, search_i64;
DEFINE_SEARCH(search_f32, float)
DEFINE_SEARCH(c10i_search_f64, double)
DEFINE_SEARCH(search_i32, int32_t)
DEFINE_SEARCH(search_i64, int64_t)

typedef struct search_job {
    const c10l_tensor *sorted; /* of the loop's dtype */
    const c10l_tensor *values;
    const c10l_tensor *output;
    search_loop *search;
    int64_t length;         /* of a sorted row */
    int64_t values_per_row; /* all of them, if there is one row */
    bool right;
} search_job;

static void search_chunk(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const search_job *job = context;
    const int64_t first = task * CHUNK;
    const int64_t count = c10i_min(CHUNK, job->values->numel - first);
    const int64_t size = c10i_item_size(job->sorted->dtype);
    int64_t values[CHUNK];
    int64_t places[CHUNK];
    c10i_load_run(values, job->sorted->dtype, job->values, first, count);
    for (int64_t done = 0; done < count;) {
        const int64_t row = (first + done) / job->values_per_row;
        const int64_t end = c10i_min(count, (row + 1) * job->values_per_row - first);
        const char *sorted = job->length ? c10i_element_at(job->sorted, row * job->length) : NULL;
        job->search(places + done, sorted, job->length, (char *)values + done * size, end - done,
                    job->right);
        done = end;
    }
    c10i_store_run(job->output, first, count, places, C10L_INT64);
}

static c10l_dtype dtype_of_loop(c10l_dtype dtype) {
    if (c10i_is_among(dtype, C10I_CPU_FLOATS))
        return c10i_loop_dtype(dtype);
    return dtype == C10L_INT64 ? C10L_INT64 : C10L_INT32;
}

static search_loop *loop_for(c10l_dtype dtype) {
    if (c10i_is_among(dtype, C10I_CPU_FLOATS))
        return dtype == C10L_FLOAT64 ? c10i_search_f64 : search_f32;
    return dtype == C10L_INT64 ? search_i64 : search_i32;
}

c10l_status c10i_cpu_insertion_points(const c10l_plan *plan,
                                      const c10l_insertion_points_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_BOOL | C10I_CPU_NUMBERS, args->sorted, args->values));
    C10I_STAGING(staging);
    c10l_tensor *sorted = c10i_stage_input(&staging, args->sorted, dtype_of_loop(plan->dtype));
    c10l_tensor *values = c10i_stage_contiguous(&staging, args->values);
    C10I_TRY(staging.status);
    const search_job job = {
        .sorted = sorted,
        .values = values,
        .output = plan->outputs[0],
        .search = loop_for(sorted->dtype),
        .length = sorted->sizes[sorted->ndim - 1],
        .values_per_row = sorted->ndim == 1 ? values->numel : values->sizes[values->ndim - 1],
        .right = args->right,
    };
    const int steps = 64 - __builtin_clzll((uint64_t)job.length | 1);
    const c10i_tasks tasks = {search_chunk, &job, c10i_ceil_div(values->numel, CHUNK)};
    return c10i_run_tasks(&tasks, c10i_threads_for((double)values->numel * steps * STEP_COST));
}
