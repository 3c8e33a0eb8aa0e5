/* Cuts a scan into tasks, and those into tiles. */
#include "cpu/reduce/scan_driver.h"

#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "device/cpu_memory.h"
#include "tensor/shape.h"

#include <string.h>

enum {
    TILE = C10I_SCAN_TILE,
    STRIP = C10I_SCAN_STRIP,
    BLOCK = 4096,      /* rows; it fixes the order of summation */
    COST = 32,         /* of an element, in multiply-adds */
    SHORT_COLUMN = 64, /* up to here a plain loop beats setting up a tile for each column */
    CARRIED_SIZE = 8,  /* the bytes of a double or an int64 */
};

typedef struct scan_job {
    const c10i_scan *scan;
    const c10l_tensor *input;
    const c10l_tensor *factors; /* or C10L_NONE */
    const c10l_tensor *output;
    int64_t *indices;  /* or NULL */
    int64_t item_size; /* of the loops' dtype */
    int64_t planes;
    int64_t length;
    int64_t width;
    int64_t strips; /* of each plane */
    int64_t blocks; /* of each strip */

    /* If threads share a strip: what each block adds up to, and later what comes before it. */
    char *totals;
    bool writes;
} scan_job;

static int64_t scratch_bytes(const scan_job *job) {
    return TILE * job->item_size * (job->factors == C10L_NONE ? 1 : 2);
}

static const void *read_run(const scan_job *job, const c10l_tensor *tensor, int64_t offset,
                            int64_t count, char *buffer) {
    if (tensor->dtype == job->scan->dtype)
        return c10i_element_at(tensor, offset);
    c10i_load_run(buffer, job->scan->dtype, tensor, offset, count);
    return buffer;
}

/* Where a loop reads and writes some adjacent elements: in the tensors, or else in the scratch. */
static c10i_scan_tile begin_run(const scan_job *job, int64_t offset, int64_t count, char *scratch) {
    const bool is_direct = job->output->dtype == job->scan->dtype && job->writes;
    c10i_scan_tile tile = {is_direct ? c10i_element_at(job->output, offset) : scratch,
                           read_run(job, job->input, offset, count, scratch)};
    if (job->factors != C10L_NONE)
        tile.factors = read_run(job, job->factors, offset, count, scratch + TILE * job->item_size);
    if (job->indices)
        tile.indices = job->indices + offset;
    return tile;
}

static void end_run(const scan_job *job, int64_t offset, int64_t count, const char *scratch) {
    if (job->output->dtype != job->scan->dtype && job->writes)
        c10i_store_run(job->output, offset, count, scratch, job->scan->dtype);
}

static void start_columns(const scan_job *job, c10i_scan_carry *carry, int64_t width) {
    for (int64_t i = 0; i < width; i++) {
        carry->running.i64[i] = job->scan->identity.i64;
        carry->other.i64[i] = 0;
    }
}

static int64_t planes_per_tile(const scan_job *job) {
    return job->strips == 1 ? TILE / (job->length * job->width) : 0;
}

static void scan_each_plane(const scan_job *job, c10i_scan_tile tile, int64_t count) {
    const int64_t area = job->length * job->width;
    const int64_t step = area * job->item_size;
    tile.rows = job->length;
    tile.width = job->width;
    for (int64_t plane = 0; plane < count; plane++) {
        c10i_scan_carry carry;
        start_columns(job, &carry, job->width);
        job->scan->tile(&tile, &carry);
        tile.to = (char *)tile.to + step;
        tile.from = (const char *)tile.from + step;
        tile.factors = tile.factors ? (const char *)tile.factors + step : NULL;
        tile.indices = tile.indices ? tile.indices + area : NULL;
    }
}

static void scan_whole_planes(const void *context, int64_t task, void *scratch) {
    const scan_job *job = context;
    const int64_t area = job->length * job->width;
    const int64_t first = task * planes_per_tile(job);
    const int64_t count = c10i_min(planes_per_tile(job), job->planes - first);
    const c10i_scan_tile tile = begin_run(job, first * area, count * area, scratch);
    if (job->scan->short_columns && job->width == 1 && job->length <= SHORT_COLUMN)
        job->scan->short_columns(tile.to, tile.from, count, job->length);
    else
        scan_each_plane(job, tile, count);
    end_run(job, first * area, count * area, scratch);
}

static int64_t width_of_strip(const scan_job *job, int64_t strip) {
    return c10i_min(STRIP, job->width - strip % job->strips * STRIP);
}

static void scan_block(const scan_job *job, int64_t strip, int64_t block, c10i_scan_carry *carry,
                       char *scratch) {
    const int64_t width = width_of_strip(job, strip);
    const int64_t start =
        strip / job->strips * job->length * job->width + strip % job->strips * STRIP;
    const int64_t end = c10i_min((block + 1) * BLOCK, job->length);
    /* A tile is adjacent in memory, so it has one row unless those are whole. */
    const int64_t most_rows = job->strips == 1 ? TILE / width : 1;
    for (int64_t row = block * BLOCK; row < end; row += most_rows) {
        const int64_t rows = c10i_min(most_rows, end - row);
        const int64_t offset = start + row * job->width;
        c10i_scan_tile tile = begin_run(job, offset, rows * width, scratch);
        tile.first_row = row;
        tile.rows = rows;
        tile.width = width;
        job->scan->tile(&tile, carry);
        end_run(job, offset, rows * width, scratch);
    }
    if (job->scan->add) {
        job->scan->add(&carry->other, &carry->running, width);
        memset(&carry->running, 0, (size_t)width * CARRIED_SIZE);
    }
}

static void scan_strip(const void *context, int64_t strip, void *scratch) {
    const scan_job *job = context;
    c10i_scan_carry carry;
    start_columns(job, &carry, width_of_strip(job, strip));
    for (int64_t block = 0; block < job->blocks; block++)
        scan_block(job, strip, block, &carry, scratch);
}

static size_t bytes_per_total(const scan_job *job) {
    return (size_t)c10i_min(job->width, STRIP) * CARRIED_SIZE;
}

static void scan_one_block(const void *context, int64_t task, void *scratch) {
    const scan_job *job = context;
    const size_t bytes = bytes_per_total(job);
    char *total = job->totals + (size_t)task * bytes;
    c10i_scan_carry carry;
    memset(&carry.running, 0, bytes);
    memcpy(&carry.other, total, bytes);
    scan_block(job, task / job->blocks, task % job->blocks, &carry, scratch);
    memcpy(total, &carry.other, bytes);
}

/* It adds in the order that scan_strip does. */
static void turn_totals_into_bases(const scan_job *job) {
    const size_t bytes = bytes_per_total(job);
    char *total = job->totals;
    for (int64_t strip = 0; strip < job->planes * job->strips; strip++) {
        c10i_scan_row base = {0};
        for (int64_t block = 0; block < job->blocks; block++, total += bytes) {
            c10i_scan_row terms;
            memcpy(&terms, total, bytes);
            memcpy(total, &base, bytes);
            job->scan->add(&base, &terms, width_of_strip(job, strip));
        }
    }
}

/* Reduce, then scan: the first pass finds each block's total, and the second writes the results. */
static c10l_status scan_in_two_passes(scan_job *job, int64_t threads) {
    const c10i_tasks tasks = {scan_one_block, job, job->planes * job->strips * job->blocks,
                              scratch_bytes(job)};
    const size_t bytes = (size_t)tasks.count * bytes_per_total(job);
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
    c10i_tasks tasks = {scan_strip, job, job->planes * job->strips, scratch_bytes(job)};
    if (planes_per_tile(job) > 0) {
        tasks.run = scan_whole_planes;
        tasks.count = c10i_ceil_div(job->planes, planes_per_tile(job));
    } else if (job->scan->add && threads > 2 * tasks.count && job->blocks > 2) {
        return scan_in_two_passes(job, threads);
    }
    return c10i_run_tasks(&tasks, threads);
}

c10l_status c10i_run_scan(const c10i_scan *scan, const c10l_plan *plan, c10l_tensor *input,
                          c10l_tensor *factors, int64_t dim) {
    C10I_STAGING(staging);
    /* Tiles convert to the dtype of the loops, which skips a rounding unless that is the op's. */
    const c10l_dtype staged_dtype = plan->dtype == scan->dtype ? input->dtype : plan->dtype;
    scan_job job = {
        .scan = scan,
        .input = c10i_stage_input(&staging, input, staged_dtype),
        .output = plan->outputs[0],
        .indices = plan->output_count > 1 ? (int64_t *)plan->outputs[1]->data : NULL,
        .item_size = c10i_item_size(scan->dtype),
        .planes = c10i_product(input->sizes, dim),
        .length = input->ndim > 0 ? input->sizes[dim] : 1,
        .writes = true,
    };
    job.factors = c10i_stage_contiguous(&staging, factors);
    C10I_TRY(staging.status);
    job.width = input->numel / (job.planes * job.length);
    job.strips = c10i_ceil_div(job.width, STRIP);
    job.blocks = c10i_ceil_div(job.length, BLOCK);
    return scan_planes(&job);
}
