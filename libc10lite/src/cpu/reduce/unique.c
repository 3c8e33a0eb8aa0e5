/* Groups the equal rows of a matrix. Rows are sorted by their first column, and each run that is
 * still tied by the next one. No NaN equals another. */
#include "cpu/driver/block.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/reduce/radix_sort.h"
#include "cpu_kernels.h"

enum {
    CHUNK = 256,           /* elements that are turned into keys at a time, on the stack */
    SMALLEST_PART = 16384, /* rows that are worth a thread */
    MOST_PARTS = 64,       /* each has a count on the stack */
    LONG_GROUP = 32,       /* rows; from this mean length on, it pays to search for each start */
    COST = 64,             /* of a row, in multiply-adds */
};

enum { ORDER, BOUNDS, INVERSE, COUNT }; /* the outputs */

/* A place is a position in the order of the rows. */
typedef struct grouping {
    const c10l_tensor *rows;
    int64_t width;
    int64_t last_number; /* the key */
    int64_t *order;      /* the row at each place, or NULL if they stay as they are */
    bool *starts;        /* whether a group starts at each place */
    int64_t *bounds;
    int64_t *inverse;       /* or NULL */
    int64_t *groups_before; /* each part */
} grouping;

/* Places whose rows are equal up to a column. */
typedef struct tie {
    const grouping *job;
    int64_t *order;
    bool *starts;
    int64_t column;
    c10i_sorter sorter;
} tie;

typedef struct sorted_tie {
    const tie *run;
    c10i_order order;
} sorted_tie;

static void load_column(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const tie run = *(const tie *)context;
    const c10l_dtype dtype = run.job->rows->dtype;
    const int64_t size = c10i_item_size(dtype);
    const int64_t row_step = run.job->width * size;
    const char *column = c10i_element_at(run.job->rows, run.column);
    int64_t elements[CHUNK];
    for (int64_t first = begin; first < end; first += CHUNK) {
        const int64_t count = c10i_min(CHUNK, end - first);
        for (int64_t i = 0; i < count; i++)
            c10i_copy_element((char *)elements + i * size, column + run.order[first + i] * row_step,
                              size);
        c10i_make_keys(run.sorter.keys + first, elements, dtype, count, false);
    }
}

/* Leaves the rows, in their new order, in the sorter's spare room. */
static void mark_sorted(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const sorted_tie *sorted = context;
    const tie run = *sorted->run;
    const c10i_order order = sorted->order;
    const int64_t last_number = run.job->last_number;
    int64_t previous = run.sorter.keys[c10i_position_of(order, c10i_max(begin - 1, 0))];
    for (int64_t i = begin; i < end; i++) {
        const int64_t position = c10i_position_of(order, i);
        const int64_t key = run.sorter.keys[position];
        run.starts[i] |= (key != previous) | (key > last_number);
        /* Before the first column a position is its own row, which spares a load from afar. */
        run.sorter.spare[i] = (uint64_t)(run.column == 0 ? position : run.order[position]);
        previous = key;
    }
}

static void break_tie(tie run, int64_t count) {
    const int64_t parts = c10i_max(c10i_min(run.sorter.parts, count / SMALLEST_PART), 1);
    c10i_run_parts(load_column, &run, count, parts);
    const sorted_tie sorted = {&run, c10i_order_keys(&run.sorter, count)};
    c10i_run_parts(mark_sorted, &sorted, count, parts);
    memcpy(run.order, run.sorter.spare, (size_t)count * sizeof *run.order);
}

static void sort_rows(const grouping *job, c10i_sorter sorter, int64_t count) {
    for (int64_t row = 0; row < count; row++)
        job->order[row] = row;
    bool has_ties = true;
    for (int64_t column = 0; column < job->width && has_ties; column++) {
        has_ties = false;
        for (int64_t begin = 0, end = 1; begin < count; begin = end++) {
            while (end < count && !job->starts[end])
                end++;
            if (end - begin == 1)
                continue;
            has_ties = true;
            break_tie((tie){job, job->order + begin, job->starts + begin, column, sorter},
                      end - begin);
        }
    }
}

/* Marks the rows that differ from the one above. */
static void mark_changes(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const grouping job = *(const grouping *)context;
    const c10l_dtype dtype = job.rows->dtype;
    int64_t keys[CHUNK];
    int64_t above[CHUNK];
    for (int64_t at = c10i_max(begin, 1) * job.width; at < end * job.width; at += CHUNK) {
        const int64_t count = c10i_min(CHUNK, end * job.width - at);
        c10i_make_keys(keys, c10i_element_at(job.rows, at), dtype, count, false);
        c10i_make_keys(above, c10i_element_at(job.rows, at - job.width), dtype, count, false);
        bool *start = job.starts + at / job.width;
        for (int64_t i = 0, column = at % job.width; i < count; i++) {
            *start |= (keys[i] != above[i]) | (keys[i] > job.last_number);
            if (++column == job.width) {
                column = 0;
                start++;
            }
        }
    }
}

/* The same for a single column, in a loop that is vectorized. */
static void mark_changes_in_column(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const grouping job = *(const grouping *)context;
    int64_t keys[CHUNK + 1];
    for (int64_t row = c10i_max(begin, 1); row < end; row += CHUNK) {
        const int64_t count = c10i_min(CHUNK, end - row);
        c10i_make_keys(keys, c10i_element_at(job.rows, row - 1), job.rows->dtype, count + 1, false);
        for (int64_t i = 0; i < count; i++)
            job.starts[row + i] = (keys[i + 1] != keys[i]) | (keys[i + 1] > job.last_number);
    }
}

static void count_groups(const void *context, int64_t part, int64_t begin, int64_t end) {
    const grouping job = *(const grouping *)context;
    int64_t count = 0;
    for (int64_t place = begin; place < end; place++)
        count += ((const uint8_t *)job.starts)[place];
    job.groups_before[part + 1] = count;
}

static inline void write_inverse(const grouping *job, int64_t place, int64_t group) {
    if (job->inverse)
        job->inverse[job->order ? job->order[place] : place] = group;
}

static void number_groups(const void *context, int64_t part, int64_t begin, int64_t end) {
    const grouping job = *(const grouping *)context;
    const int64_t last = job.groups_before[part + 1];
    int64_t next = job.groups_before[part];
    int64_t place = begin;
    const bool skips = !job.inverse && last - next < (end - begin) / LONG_GROUP;
    for (; skips && next < last; place++) {
        place = (const bool *)memchr(job.starts + place, true, (size_t)(end - place)) - job.starts;
        job.bounds[next++] = place;
    }
    /* A bound is stored at every place, and stays if a group starts there, which takes no branch.
     */
    for (; next < last; place++) {
        job.bounds[next] = place;
        next += job.starts[place];
        write_inverse(&job, place, next - 1);
    }
    for (; job.inverse && place < end; place++)
        write_inverse(&job, place, last - 1);
}

static int64_t *data_if_any(const c10l_tensor *output) {
    return output->numel > 0 ? (int64_t *)output->data : NULL;
}

c10l_status c10i_cpu_group_rows(const c10l_plan *plan, const c10l_group_rows_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_REALS, args->self));
    const int64_t count = args->self->sizes[0];
    const int64_t threads = c10i_min(c10i_threads_for((double)count * COST), MOST_PARTS);
    const int64_t parts = c10i_max(c10i_min(threads, count / SMALLEST_PART), 1);
    const int64_t sorter_bytes = args->sorts ? c10i_sorter_bytes(count, parts) : 0;
    C10I_STAGING(staging);
    const c10l_tensor *rows = c10i_stage_contiguous(&staging, args->self);
    const c10l_tensor *scratch =
        c10i_stage_scratch(&staging, &(int64_t){sorter_bytes + count + 1}, 1, C10L_UINT8);
    C10I_TRY(staging.status);
    int64_t groups_before[MOST_PARTS + 1] = {0};
    const grouping job = {
        .rows = rows,
        .width = rows->sizes[1],
        .last_number = c10i_last_number_key(rows->dtype),
        .order = data_if_any(plan->outputs[ORDER]),
        .starts = (bool *)scratch->data + sorter_bytes,
        .bounds = (int64_t *)plan->outputs[BOUNDS]->data,
        .inverse = data_if_any(plan->outputs[INVERSE]),
        .groups_before = groups_before,
    };
    memset(job.starts, 0, (size_t)count);
    job.starts[0] = true;
    if (args->sorts)
        sort_rows(&job, c10i_sorter_in(scratch->data, count, parts), count);
    else
        c10i_run_parts(job.width == 1 ? mark_changes_in_column : mark_changes, &job, count, parts);

    c10i_run_parts(count_groups, &job, count, parts);
    for (int64_t part = 0; part < parts; part++)
        groups_before[part + 1] += groups_before[part];
    c10i_run_parts(number_groups, &job, count, parts);
    job.bounds[groups_before[parts]] = count;
    *(int64_t *)plan->outputs[COUNT]->data = groups_before[parts];
    return C10L_OK;
}
