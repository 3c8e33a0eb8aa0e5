/* A parallel reduction whose blocks and pairwise tree depend only on the range and the grain,
 * so that the result is the same at any thread count. */
#include "base/memory.h"
#include "thread/intra_op_pool.h"

#include <c10lite/parallel.h>
#include <string.h>

/* Bounds the memory of the partial results, and the serial work of combining them. */
enum { MAX_BLOCKS = 1024 };

typedef struct reduction {
    int64_t begin;
    int64_t length;
    int64_t block_length;
    char *partials;
    size_t stride; /* whole cache lines, so that threads do not share one */
    c10l_map_fn map;
    void *context;
} reduction;

static void *partial(const reduction *job, int64_t block) {
    return job->partials + (size_t)block * job->stride;
}

static c10l_status map_blocks(void *context, int64_t first, int64_t last) {
    const reduction *job = context;
    for (int64_t block = first; block < last; block++) {
        const int64_t skipped = block * job->block_length;
        const int64_t begin = job->begin + skipped;
        const int64_t end = begin + c10i_min(job->block_length, job->length - skipped);
        C10I_TRY(job->map(job->context, begin, end, partial(job, block)));
    }
    return C10L_OK;
}

static c10l_status combine_blocks(const reduction *job, int64_t count, c10l_combine_fn combine) {
    for (int64_t distance = 1; distance < count; distance *= 2) {
        for (int64_t left = 0; left + distance < count; left += 2 * distance) {
            const c10l_status status =
                combine(job->context, partial(job, left), partial(job, left + distance));
            if (status != C10L_OK)
                return c10i_callback_failed(status, "the combine step of parallel_reduce");
        }
    }
    return C10L_OK;
}

c10l_status c10l_parallel_reduce(int64_t begin, int64_t end, int64_t grain, void *value,
                                 size_t value_size, c10l_map_fn map, c10l_combine_fn combine,
                                 void *context) {
    if (!value)
        return c10i_null_argument("parallel_reduce", "value");
    if (!map || !combine)
        return c10i_null_argument("parallel_reduce", map ? "combine" : "map");
    if (value_size > INT32_MAX)
        return c10l_fail(C10L_ERROR_VALUE, "parallel_reduce: a value of %zu bytes is too large",
                         value_size);
    reduction job = {.begin = begin, .map = map, .context = context};
    C10I_TRY(c10i_range_length("parallel_reduce", begin, end, grain, &job.length));
    if (job.length <= 0)
        return C10L_OK;

    job.block_length = c10i_max(grain, c10i_ceil_div(job.length, MAX_BLOCKS));
    job.stride = (size_t)c10i_round_up((int64_t)value_size, C10I_CACHE_LINE);
    const int64_t count = c10i_ceil_div(job.length, job.block_length);
    void *memory = c10i_malloc((size_t)count * job.stride + C10I_CACHE_LINE);
    C10I_TRY(c10i_status_of(memory));
    job.partials = c10i_align_pointer(memory, C10I_CACHE_LINE);
    for (int64_t block = 0; block < count; block++)
        memcpy(partial(&job, block), value, value_size);

    c10l_status status = c10l_parallel_for(0, count, 1, map_blocks, &job);
    if (status == C10L_OK)
        status = combine_blocks(&job, count, combine);
    if (status == C10L_OK)
        memcpy(value, job.partials, value_size);
    free(memory);
    return status;
}
