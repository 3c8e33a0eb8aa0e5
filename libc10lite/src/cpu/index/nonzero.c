/* The coordinates of a mask's true elements, by stream compaction. They are counted block by block,
 * and a prefix sum of the counts tells each block where its results go. */
#include "cpu/index/nonzero.h"

#include "cpu/driver/staging.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>
#include <inttypes.h>
#include <string.h>

enum {
    BLOCK = 4096,        /* elements; a place in a block fits a uint16_t */
    COUNTING_GRAIN = 64, /* blocks that are worth a thread, when they are only counted */
    LISTING_GRAIN = 8,   /* and when their coordinates are written, which takes longer */
};

typedef struct search {
    const c10l_tensor *mask; /* contiguous */
    int64_t blocks;
    int64_t *starts; /* how many true elements precede each block, and then the total */
    int64_t *coordinates;
} search;

static const uint8_t *block_of(const search *job, int64_t block, int32_t *length) {
    *length = (int32_t)c10i_min(BLOCK, job->mask->numel - block * BLOCK);
    return (const uint8_t *)job->mask->data + block * BLOCK;
}

static c10l_status count_blocks(void *context, int64_t begin, int64_t end) {
    const search *job = context;
    for (int64_t block = begin; block < end; block++) {
        int32_t length;
        const uint8_t *flags = block_of(job, block, &length);
        uint16_t count = 0;
        for (int32_t i = 0; i < length; i++)
            count = (uint16_t)(count + (flags[i] != 0));
        job->starts[block + 1] = count;
    }
    return C10L_OK;
}

static c10l_status count_true(search *job, c10i_staging *staging, c10l_tensor *mask) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_BOOL | 1 << C10L_UINT8, mask));
    job->blocks = c10i_ceil_div(mask->numel, BLOCK);
    job->mask = c10i_stage_contiguous(staging, mask);
    const c10l_tensor *starts =
        c10i_stage_scratch(staging, &(int64_t){job->blocks + 1}, 1, C10L_INT64);
    C10I_TRY(staging->status);
    job->starts = (int64_t *)starts->data;
    job->starts[0] = 0;
    C10I_TRY(c10l_parallel_for(0, job->blocks, COUNTING_GRAIN, count_blocks, job));
    for (int64_t block = 0; block < job->blocks; block++)
        job->starts[block + 1] += job->starts[block];
    return C10L_OK;
}

/* Lists the places of the true flags, and returns their count. It skips words of zeros. Within a
 * word there is no branch, which a random mask would mispredict. */
static int32_t find_true(const uint8_t *flags, int32_t length, uint16_t *places) {
    int32_t count = 0;
    int32_t i = 0;
    for (uint64_t word; i + 8 <= length; i += 8) {
        memcpy(&word, flags + i, sizeof word);
        if (word == 0)
            continue;
        for (int32_t k = i; k < i + 8; k++) {
            places[count] = (uint16_t)k;
            count += flags[k] != 0;
        }
    }
    for (; i < length; i++) {
        places[count] = (uint16_t)i;
        count += flags[i] != 0;
    }
    return count;
}

/* Writes the coordinates of a block's places. It divides once for each row of the mask, not for
 * each place. */
static void list_block(const search *job, int64_t block, const uint16_t *places, int64_t count) {
    const int64_t *sizes = job->mask->sizes;
    const int32_t last = job->mask->ndim - 1;
    const int64_t total = job->starts[job->blocks];
    int64_t *first = job->coordinates + job->starts[block];
    int64_t *columns = first + last * total;
    for (int64_t end = 0; end < count;) {
        const int64_t begin = end;
        int64_t row = (block * BLOCK + places[begin]) / sizes[last];
        const int64_t row_start = row * sizes[last] - block * BLOCK;
        for (const int64_t row_end = row_start + sizes[last]; end < count && places[end] < row_end;
             end++)
            columns[end] = places[end] - row_start;
        for (int32_t d = last - 1; d >= 0; d--) {
            const int64_t coordinate = row % sizes[d];
            row /= sizes[d];
            for (int64_t i = begin; i < end; i++)
                first[d * total + i] = coordinate;
        }
    }
}

static c10l_status list_blocks(void *context, int64_t begin, int64_t end) {
    const search *job = context;
    uint16_t places[BLOCK] = {0};
    for (int64_t block = begin; block < end; block++) {
        const int64_t room = job->starts[block + 1] - job->starts[block];
        int32_t length;
        const uint8_t *flags = block_of(job, block, &length);
        /* The counts differ only if another thread writes to the mask meanwhile. */
        if (room > 0)
            list_block(job, block, places, c10i_min(room, find_true(flags, length, places)));
    }
    return C10L_OK;
}

static c10l_status list_true(search *job, const c10l_tensor *result) {
    job->coordinates = (int64_t *)result->data;
    return c10l_parallel_for(0, job->blocks, LISTING_GRAIN, list_blocks, job);
}

c10l_tensor *c10i_coordinates_of(c10l_tensor *mask) {
    C10I_STAGING(staging);
    search job = {0};
    if (count_true(&job, &staging, mask) != C10L_OK)
        return NULL;
    const int64_t sizes[] = {mask->ndim, job.starts[job.blocks]};
    c10l_tensor *result = c10i_tensor_new(sizes, 2, C10L_INT64, C10L_CPU);
    return result ? c10i_keep_if_ok(result, list_true(&job, result)) : NULL;
}

c10l_status c10i_cpu_mask_coordinates(const c10l_plan *plan,
                                      const c10l_mask_coordinates_args *args) {
    C10I_STAGING(staging);
    search job = {0};
    C10I_TRY(count_true(&job, &staging, args->mask));
    if (job.starts[job.blocks] != args->size)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "size is %" PRId64 ", but the mask has %" PRId64 " true elements",
                         args->size, job.starts[job.blocks]);
    return list_true(&job, plan->outputs[0]);
}
