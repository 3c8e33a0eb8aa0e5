/* cumsum. The input is seen as planes of `length` rows and `width` columns, and is summed down the
 * columns in double or int64, one tile at a time. Dtypes that have no loops are staged.
 *
 * The rows are cut into blocks, and a result is the total of the blocks before its own plus a sum
 * that starts with that block. So threads can share a long column without changing a bit. */
#include "cpu/driver/cast.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu_kernels.h"
#include "device/cpu_memory.h"
#include "tensor/shape.h"

#include <string.h>

enum {
    TILE = 1024,       /* elements that are staged at a time, in the first-level cache */
    STRIP = 256,       /* columns that are taken side by side, with their sums on the stack */
    BLOCK = 4096,      /* rows; it fixes the order of summation */
    COST = 32,         /* of an element, in multiply-adds */
    SHORT_COLUMN = 64, /* up to here a plain loop beats setting up a tile for each column */
    WIDE_SIZE = 8,     /* the bytes of a double or an int64 */
};

/* The loops for one dtype. `to` may be `from`. */
typedef struct scan_loops {
    c10l_dtype dtype;

    /* Gives each element of a dense tile its column's base plus its column's running sum. */
    void (*tile)(void *to, const void *from, int64_t rows, int64_t width, void *sums,
                 const void *bases);

    /* For `count` whole planes of one column each. */
    void (*short_columns)(void *to, const void *from, int64_t count, int64_t length);
} scan_loops;

/* A single column goes four rows at a time, so that only one addition in four waits for the last.
 * Sums of terms that are not negative still never fall. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_SCAN(name, dtype, type, wide)                                                       \
    static void name##_tile(void *to, const void *from, int64_t rows, int64_t width, void *sums,   \
                            const void *bases) {                                                   \
        type *y = to;                                                                              \
        const type *x = from;                                                                      \
        wide *restrict running = sums;                                                             \
        const wide *base = bases;                                                                  \
        const wide first_base = *base;                                                             \
        wide sum = *running;                                                                       \
        for (; width == 1 && rows >= 4; rows -= 4, x += 4, y += 4) {                               \
            const wide one = x[0];                                                                 \
            const wide two = one + x[1];                                                           \
            const wide three = two + x[2];                                                         \
            const wide four = three + x[3];                                                        \
            y[0] = (type)(first_base + (sum + one));                                               \
            y[1] = (type)(first_base + (sum + two));                                               \
            y[2] = (type)(first_base + (sum + three));                                             \
            y[3] = (type)(first_base + (sum += four));                                             \
        }                                                                                          \
        *running = sum;                                                                            \
        for (; rows > 0; rows--, x += width, y += width) {                                         \
            C10I_INDEPENDENT                                                                       \
            for (int64_t i = 0; i < width; i++)                                                    \
                y[i] = (type)(base[i] + (running[i] += x[i]));                                     \
        }                                                                                          \
    }                                                                                              \
    static void name##_short_columns(void *to, const void *from, int64_t count, int64_t length) {  \
        for (int64_t first = 0; first < count * length; first += length) {                         \
            wide sum = 0;                                                                          \
            for (int64_t i = first; i < first + length; i++)                                       \
                ((type *)to)[i] = (type)(sum += ((const type *)from)[i]);                          \
        }                                                                                          \
    }                                                                                              \
    static const scan_loops name = {dtype, name##_tile, name##_short_columns};
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SCAN(scan_f32, C10L_FLOAT32, float, double)
DEFINE_SCAN(scan_f64, C10L_FLOAT64, double, double)
DEFINE_SCAN(scan_i64, C10L_INT64, int64_t, int64_t)

/* A number of the wide dtype for each column of a strip. */
typedef union strip_values {
    double f64[STRIP];
    int64_t i64[STRIP];
} strip_values;

typedef struct scan_job {
    const c10l_tensor *input;
    const c10l_tensor *output;
    const scan_loops *loops;
    const scan_loops *wide_loops; /* for the dtype of the sums */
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

/* Where a loop reads and writes some adjacent elements: in the tensors, or else in a buffer. */
typedef struct tile {
    const char *from;
    char *to;
    int64_t offset;
    int64_t count;
} tile;

static tile begin_tile(const scan_job *job, int64_t offset, int64_t count, char *buffer) {
    const c10l_dtype dtype = job->loops->dtype;
    tile made = {c10i_element_at(job->input, offset), c10i_element_at(job->output, offset), offset,
                 count};
    if (job->input->dtype != dtype) {
        c10i_load_run(buffer, dtype, job->input, offset, count);
        made.from = buffer;
    }
    if (job->output->dtype != dtype || !job->writes)
        made.to = buffer;
    return made;
}

static void end_tile(const scan_job *job, tile done) {
    if (job->output->dtype != job->loops->dtype && job->writes)
        c10i_store_run(job->output, done.offset, done.count, done.to, job->loops->dtype);
}

static int64_t planes_per_tile(const scan_job *job) {
    return job->strips == 1 ? TILE / (job->length * job->width) : 0;
}

static void scan_whole_planes(const void *context, int64_t task, void *buffer) {
    const scan_job *job = context;
    const int64_t area = job->length * job->width;
    const int64_t first = task * planes_per_tile(job);
    const int64_t count = c10i_min(planes_per_tile(job), job->planes - first);
    const tile part = begin_tile(job, first * area, count * area, buffer);
    if (job->width == 1 && job->length <= SHORT_COLUMN) {
        job->loops->short_columns(part.to, part.from, count, job->length);
    } else {
        const int64_t step = area * c10i_item_size(job->loops->dtype);
        for (int64_t at = 0; at < count * step; at += step) {
            strip_values sums;
            memset(&sums, 0, (size_t)job->width * WIDE_SIZE);
            job->loops->tile(part.to + at, part.from + at, job->length, job->width, &sums, &zeros);
        }
    }
    end_tile(job, part);
}

/* Adds the block's totals to `bases`. */
static void scan_block(const scan_job *job, int64_t strip, int64_t block, void *bases,
                       char *buffer) {
    const int64_t column = strip % job->strips * STRIP;
    const int64_t width = c10i_min(STRIP, job->width - column);
    const int64_t start = strip / job->strips * job->length * job->width + column;
    const int64_t end = c10i_min((block + 1) * BLOCK, job->length);
    /* A tile is adjacent in memory, so it has one row unless those are whole. */
    const int64_t most_rows = job->strips == 1 ? TILE / width : 1;
    strip_values sums;
    memset(&sums, 0, (size_t)width * WIDE_SIZE);
    for (int64_t row = block * BLOCK; row < end; row += most_rows) {
        const int64_t rows = c10i_min(most_rows, end - row);
        const tile part = begin_tile(job, start + row * job->width, rows * width, buffer);
        job->loops->tile(part.to, part.from, rows, width, &sums, bases);
        end_tile(job, part);
    }
    job->wide_loops->tile(buffer, &sums, 1, width, bases, &zeros);
}

static void scan_strip(const void *context, int64_t strip, void *buffer) {
    const scan_job *job = context;
    strip_values bases = {0};
    for (int64_t block = 0; block < job->blocks; block++)
        scan_block(job, strip, block, &bases, buffer);
}

static int64_t bytes_per_total(const scan_job *job) {
    return c10i_min(job->width, STRIP) * WIDE_SIZE;
}

static void scan_one_block(const void *context, int64_t task, void *buffer) {
    const scan_job *job = context;
    scan_block(job, task / job->blocks, task % job->blocks,
               job->totals + task * bytes_per_total(job), buffer);
}

static void turn_totals_into_bases(const scan_job *job) {
    const int64_t step = bytes_per_total(job);
    for (int64_t strip = 0; strip < job->planes * job->strips; strip++) {
        char *totals = job->totals + strip * job->blocks * step;
        strip_values sums = {0};
        /* One row at a time, to add them in the order that scan_strip does. */
        for (char *total = totals; total < totals + job->blocks * step; total += step)
            job->wide_loops->tile(total, total, 1, step / WIDE_SIZE, &sums, &zeros);
        memmove(totals + step, totals, (size_t)((job->blocks - 1) * step));
        memset(totals, 0, (size_t)step);
    }
}

/* Reduce, then scan: the first pass finds each block's total, and the second writes the results. */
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

static c10l_status sum_reals(const c10l_plan *plan, const c10l_cumsum_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS, plan->outputs[0]));
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->self));
    const bool is_float = c10i_kind_of(plan->dtype) == C10I_KIND_FLOAT;
    const scan_loops *wide_loops = is_float ? &scan_f64 : &scan_i64;
    const scan_loops *loops = is_float && plan->dtype != C10L_FLOAT64 ? &scan_f32 : wide_loops;
    C10I_STAGING(staging);
    /* Tiles convert to the dtype of the loops, which skips a rounding unless that is the op's. */
    c10l_tensor *input = c10i_stage_input(
        &staging, args->self, plan->dtype == loops->dtype ? args->self->dtype : plan->dtype);
    C10I_TRY(staging.status);
    scan_job job = {
        .input = input,
        .output = plan->outputs[0],
        .loops = loops,
        .wide_loops = wide_loops,
        .planes = c10i_product(input->sizes, args->dim),
        .length = input->ndim > 0 ? input->sizes[args->dim] : 1,
        .writes = true,
    };
    job.width = input->numel / (job.planes * job.length);
    job.strips = c10i_ceil_div(job.width, STRIP);
    job.blocks = c10i_ceil_div(job.length, BLOCK);
    return scan_planes(&job);
}

/* The parts of complex numbers are summed as one more dimension. */
c10l_status c10i_cpu_cumsum(const c10l_plan *plan, const c10l_cumsum_args *args) {
    if (!c10i_is_among(plan->dtype, C10I_CPU_COMPLEX))
        return sum_reals(plan, args);
    C10I_TRY(c10i_copy(plan->outputs[0], args->self));
    if (args->self->ndim == 0)
        return C10L_OK;
    c10l_tensor *parts = c10i_view_as_real_composite(&(c10l_view_as_real_args){plan->outputs[0]});
    C10I_TRY(c10i_status_of(parts));
    const c10l_plan of_parts = {.outputs = {parts}, .dtype = parts->dtype};
    const c10l_status status = sum_reals(&of_parts, &(c10l_cumsum_args){parts, args->dim});
    c10l_release(parts);
    return status;
}
