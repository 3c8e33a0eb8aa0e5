/* cumsum. The input is seen as planes of `length` rows and `width` columns, and is summed down the
 * columns in double or int64, one tile at a time.
 *
 * The rows are cut into blocks, and a result is the total of the blocks before its own plus a sum
 * that starts with that block. So threads can share a long column without changing a bit. */
#include "cpu/cast.h"
#include "cpu/tasks.h"
#include "cpu_kernels.h"
#include "ops/copy.h"
#include "tensor/shape.h"

#include <string.h>

enum {
    TILE = 1024,  /* in elements */
    STRIP = 256,  /* columns that are taken side by side */
    BLOCK = 4096, /* rows */
    COST = 32,    /* of an element, in multiply-adds */
    WIDE_SIZE = 8,
};

/* Replaces each element of a dense tile by its column's base plus its column's running sum. */
typedef void (*tile_scan)(void *tile, int64_t rows, int64_t width, void *sums, const void *bases);

/* A single column goes four rows at a time, so that only one addition in four waits for the last.
 * Sums of terms that are not negative still never fall. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define DEFINE_SCAN(name, type)                                                                    \
    static void name(void *tile, int64_t rows, int64_t width, void *sums, const void *bases) {     \
        type *restrict x = tile;                                                                   \
        type *restrict running = sums;                                                             \
        const type *base = bases;                                                                  \
        for (; width == 1 && rows >= 4; rows -= 4, x += 4) {                                       \
            const type two = x[0] + x[1];                                                          \
            const type three = two + x[2];                                                         \
            const type four = three + x[3];                                                        \
            x[0] = *base + (*running + x[0]);                                                      \
            x[1] = *base + (*running + two);                                                       \
            x[2] = *base + (*running + three);                                                     \
            x[3] = *base + (*running += four);                                                     \
        }                                                                                          \
        for (; rows > 0; rows--, x += width) {                                                     \
            for (int64_t i = 0; i < width; i++)                                                    \
                x[i] = base[i] + (running[i] += x[i]);                                             \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SCAN(scan_f64, double)
DEFINE_SCAN(scan_i64, int64_t)

/* A number of the wide dtype for each column of a strip. */
typedef union strip_values {
    double f64[STRIP];
    int64_t i64[STRIP];
} strip_values;

typedef struct scan_job {
    const c10l_tensor *input;
    const c10l_tensor *output;
    c10l_dtype wide_dtype;
    tile_scan scan;
    int64_t planes;
    int64_t length;
    int64_t width;
    int64_t strips; /* of each plane */
    int64_t blocks; /* of each strip */

    /* If threads share a strip: what each block adds up to, and later what comes before it. */
    char *totals;
    bool writes;
} scan_job;

static const strip_values zeros;

static void load(const scan_job *job, void *to, int64_t offset, int64_t count) {
    const c10l_dtype dtype = job->input->dtype;
    c10i_cast(to, job->wide_dtype, job->input->data + offset * c10i_item_size(dtype), dtype, count);
}

static void store(const scan_job *job, const void *from, int64_t offset, int64_t count) {
    const c10l_dtype dtype = job->output->dtype;
    c10i_cast(job->output->data + offset * c10i_item_size(dtype), dtype, from, job->wide_dtype,
              count);
}

static int64_t planes_per_tile(const scan_job *job) {
    return job->strips == 1 ? TILE / (job->length * job->width) : 0;
}

static void scan_whole_planes(const void *context, int64_t task, void *tile) {
    const scan_job *job = context;
    const int64_t area = job->length * job->width;
    const int64_t first = task * planes_per_tile(job);
    const int64_t count = c10i_min(planes_per_tile(job), job->planes - first);
    load(job, tile, first * area, count * area);
    for (int64_t plane = 0; plane < count; plane++) {
        strip_values sums;
        memset(&sums, 0, (size_t)job->width * WIDE_SIZE);
        job->scan((char *)tile + plane * area * WIDE_SIZE, job->length, job->width, &sums, &zeros);
    }
    store(job, tile, first * area, count * area);
}

/* Adds the block's totals to `bases`. */
static void scan_block(const scan_job *job, int64_t strip, int64_t block, void *bases, char *tile) {
    const int64_t column = strip % job->strips * STRIP;
    const int64_t width = c10i_min(STRIP, job->width - column);
    const int64_t start = strip / job->strips * job->length * job->width + column;
    const int64_t end = c10i_min((block + 1) * BLOCK, job->length);
    /* A tile is adjacent in memory, so it has one row unless those are whole. */
    const int64_t most_rows = job->strips == 1 ? TILE / width : 1;
    strip_values sums;
    memset(&sums, 0, (size_t)width * WIDE_SIZE);
    int64_t rows = 0;
    for (int64_t row = block * BLOCK; row < end; row += rows) {
        rows = c10i_min(most_rows, end - row);
        load(job, tile, start + row * job->width, rows * width);
        job->scan(tile, rows, width, &sums, bases);
        if (job->writes)
            store(job, tile, start + row * job->width, rows * width);
    }
    memcpy(bases, tile + (rows - 1) * width * WIDE_SIZE, (size_t)width * WIDE_SIZE);
}

static void scan_strip(const void *context, int64_t strip, void *tile) {
    const scan_job *job = context;
    strip_values bases = {0};
    for (int64_t block = 0; block < job->blocks; block++)
        scan_block(job, strip, block, &bases, tile);
}

static int64_t bytes_per_total(const scan_job *job) {
    return c10i_min(job->width, STRIP) * WIDE_SIZE;
}

static void scan_one_block(const void *context, int64_t task, void *tile) {
    const scan_job *job = context;
    scan_block(job, task / job->blocks, task % job->blocks,
               job->totals + task * bytes_per_total(job), tile);
}

static void turn_totals_into_bases(const scan_job *job) {
    const int64_t step = bytes_per_total(job);
    for (int64_t strip = 0; strip < job->planes * job->strips; strip++) {
        char *totals = job->totals + strip * job->blocks * step;
        strip_values sums = {0};
        for (int64_t block = 0; block < job->blocks; block++)
            job->scan(totals + block * step, 1, step / WIDE_SIZE, &sums, &zeros);
        memmove(totals + step, totals, (size_t)((job->blocks - 1) * step));
        memset(totals, 0, (size_t)step);
    }
}

static c10l_status scan_in_two_passes(scan_job *job, int64_t threads) {
    const c10i_tasks tasks = {scan_one_block, job, job->planes * job->strips * job->blocks,
                              TILE * WIDE_SIZE};
    const size_t bytes = (size_t)(tasks.count * bytes_per_total(job));
    job->totals = c10i_buffer_allocate(bytes);
    C10I_TRY(c10i_status_of(job->totals));
    memset(job->totals, 0, bytes);
    job->writes = false;
    c10l_status status = c10i_run_tasks(&tasks, threads);
    if (status == C10L_OK) {
        turn_totals_into_bases(job);
        job->writes = true;
        status = c10i_run_tasks(&tasks, threads);
    }
    c10i_buffer_free(job->totals, bytes);
    return status;
}

static c10l_status scan_planes(scan_job *job) {
    const int64_t threads = c10i_threads_for((double)job->input->numel * COST);
    c10i_tasks tasks = {scan_strip, job, job->planes * job->strips, TILE * WIDE_SIZE};
    if (planes_per_tile(job) > 0) {
        tasks.run = scan_whole_planes;
        tasks.count = c10i_ceil_div(job->planes, planes_per_tile(job));
    } else if (threads > 2 * tasks.count && job->blocks > 2) {
        return scan_in_two_passes(job, threads);
    }
    return c10i_run_tasks(&tasks, threads);
}

c10l_status c10i_cpu_cumsum(const c10l_plan *plan, const c10l_cumsum_args *args) {
    const bool is_float = c10i_kind_of(plan->dtype) == C10I_KIND_FLOAT;
    const c10l_dtype wide_dtype = is_float ? C10L_FLOAT64 : C10L_INT64;
    c10l_tensor *input =
        c10i_contiguous_as(args->self, plan->dtype == wide_dtype ? args->self->dtype : plan->dtype);
    C10I_TRY(c10i_status_of(input));
    scan_job job = {
        .input = input,
        .output = plan->outputs[0],
        .wide_dtype = wide_dtype,
        .scan = is_float ? scan_f64 : scan_i64,
        .planes = c10i_product(input->sizes, args->dim),
        .length = input->ndim > 0 ? input->sizes[args->dim] : 1,
        .writes = true,
    };
    job.width = input->numel / (job.planes * job.length);
    job.strips = c10i_ceil_div(job.width, STRIP);
    job.blocks = c10i_ceil_div(job.length, BLOCK);
    const c10l_status status = scan_planes(&job);
    c10l_release(input);
    return status;
}
