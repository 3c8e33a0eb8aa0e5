/* Finds elements by their rank in a line, or by how often they occur. The input is staged so that
 * its lines are dense, and each line is turned into keys. */
#include "cpu/driver/block.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/reduce/radix_sort.h"
#include "cpu_kernels.h"

#include <math.h>

enum {
    TASK_ELEMENTS = 1024,  /* short lines are batched to this, to spread the cost of a task */
    SMALLEST_PART = 16384, /* elements of one line that are worth a thread */
    COST = 64,             /* of an element, in multiply-adds */
    MOST_SELECTIONS = 4,   /* in a line; for more, one sort is quicker */
};

typedef struct line line;

typedef struct selection_job {
    void (*run)(const line *in);
    int64_t rank;         /* for kthvalue */
    bool skips_nan;       /* for a median */
    const int64_t *ranks; /* `rank_count` for each line */
    int64_t rank_count;

    const c10l_plan *plan;
    const c10l_tensor *input;
    int64_t length;
    int64_t lines;
    int64_t lines_per_task;
    int64_t parts; /* of each line */
} selection_job;

struct line {
    const selection_job *job;
    int64_t number;
    c10i_sorter sorter;
};

static const char *element_at(const line *in, int64_t position) {
    return c10i_element_at(in->job->input, in->number * in->job->length + position);
}

static void write_result(const line *in, int64_t position) {
    const c10l_plan *plan = in->job->plan;
    c10i_copy_element(c10i_element_at(plan->outputs[0], in->number), element_at(in, position),
                      c10i_item_size(plan->dtype));
    if (plan->output_count > 1)
        ((int64_t *)plan->outputs[1]->data)[in->number] = position;
}

static void select_kth(const line *in) {
    write_result(in, c10i_select_key(&in->sorter, in->job->length, in->job->rank));
}

/* NaNs come last, so the rank after the numbers' is that of the first one. */
static void select_median(const line *in) {
    const int64_t length = in->job->length;
    const int64_t last_number = c10i_last_number_key(in->job->input->dtype);
    int64_t numbers = 0;
    for (int64_t i = 0; i < length; i++)
        numbers += in->sorter.keys[i] <= last_number;
    const bool is_number = in->job->skips_nan ? numbers > 0 : numbers == length;
    write_result(in, c10i_select_key(&in->sorter, length, is_number ? (numbers - 1) / 2 : numbers));
}

/* No NaN equals another. */
static void select_mode(const line *in) {
    const int64_t length = in->job->length;
    const int64_t last_number = c10i_last_number_key(in->job->input->dtype);
    const c10i_order order = c10i_order_keys(&in->sorter, length);
    int64_t best_rank = 0;
    int64_t most_repeats = 0;
    int64_t repeats = 0;
    int64_t previous = in->sorter.keys[c10i_position_of(order, 0)];
    for (int64_t rank = 1; rank < length; rank++) {
        const int64_t key = in->sorter.keys[c10i_position_of(order, rank)];
        repeats = key == previous && key <= last_number ? repeats + 1 : 0;
        previous = key;
        if (repeats > most_repeats) {
            most_repeats = repeats;
            best_rank = rank;
        }
    }
    write_result(in, c10i_position_of(order, best_rank));
}

static void select_ranks(const line *in) {
    const selection_job *job = in->job;
    const int64_t *ranks = job->ranks + in->number * job->rank_count;
    int64_t *positions = (int64_t *)job->plan->outputs[0]->data + in->number * job->rank_count;
    const bool sorts = job->rank_count > MOST_SELECTIONS;
    const c10i_order order = sorts ? c10i_order_keys(&in->sorter, job->length) : (c10i_order){0};
    for (int64_t i = 0; i < job->rank_count; i++) {
        const int64_t rank = c10i_max(c10i_min(ranks[i], job->length - 1), 0);
        positions[i] =
            sorts ? c10i_position_of(order, rank) : c10i_select_key(&in->sorter, job->length, rank);
    }
}

static void load_keys(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const line *in = context;
    for (int64_t first = begin; first < end; first += TASK_ELEMENTS)
        c10i_make_keys(in->sorter.keys + first, element_at(in, first), in->job->input->dtype,
                       c10i_min(TASK_ELEMENTS, end - first), false);
}

static void run_lines(const void *context, int64_t task, void *scratch) {
    const selection_job *job = context;
    const int64_t end = c10i_min((task + 1) * job->lines_per_task, job->lines);
    line in = {job, task * job->lines_per_task, c10i_sorter_in(scratch, job->length, job->parts)};
    for (; in.number < end; in.number++) {
        c10i_run_parts(load_keys, &in, job->length, job->parts);
        job->run(&in);
    }
}

/* A line is all of the plan's reduced dimensions. */
static c10l_status select_in_lines(const c10l_plan *plan, c10l_tensor *input, selection_job job) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_REALS, input));
    int8_t order[C10L_MAX_DIMS];
    int count = 0;
    for (int is_reduced = 1; is_reduced >= 0; is_reduced--) {
        for (int d = input->ndim - 1; d >= 0; d--) {
            if ((int)(plan->reduced_dims >> d & 1) == is_reduced)
                order[count++] = (int8_t)d;
        }
    }
    C10I_STAGING(staging);
    job.input = c10i_stage_in_order(&staging, input, order);
    C10I_TRY(staging.status);
    job.plan = plan;
    job.lines = plan->outputs[0]->numel / (job.ranks ? job.rank_count : 1);
    job.length = input->numel / job.lines;
    job.lines_per_task = c10i_ceil_div(TASK_ELEMENTS, job.length);

    /* Threads share the lines, unless more of them can work on one line at a time. */
    const int64_t threads = c10i_threads_for((double)input->numel * COST);
    const int64_t parts = c10i_min(threads, job.length / SMALLEST_PART);
    job.parts = parts > job.lines ? parts : 1;
    const c10i_tasks tasks = {run_lines, &job, c10i_ceil_div(job.lines, job.lines_per_task),
                              c10i_sorter_bytes(job.length, job.parts)};
    return c10i_run_tasks(&tasks, job.parts > 1 ? 1 : threads);
}

static c10l_status find_medians(const c10l_plan *plan, c10l_tensor *input, bool skips_nan) {
    if (input->numel > 0)
        return select_in_lines(plan, input, (selection_job){select_median, .skips_nan = skips_nan});
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_REALS, input));
    c10i_store_run(plan->outputs[0], 0, 1, &(float){NAN}, C10L_FLOAT32);
    return C10L_OK;
}

c10l_status c10i_cpu_median(const c10l_plan *plan, const c10l_median_args *args) {
    return find_medians(plan, args->self, false);
}

c10l_status c10i_cpu_median_dim(const c10l_plan *plan, const c10l_median_dim_args *args) {
    return find_medians(plan, args->self, false);
}

c10l_status c10i_cpu_nanmedian(const c10l_plan *plan, const c10l_nanmedian_args *args) {
    return find_medians(plan, args->self, true);
}

c10l_status c10i_cpu_nanmedian_dim(const c10l_plan *plan, const c10l_nanmedian_dim_args *args) {
    return find_medians(plan, args->self, true);
}

c10l_status c10i_cpu_kthvalue(const c10l_plan *plan, const c10l_kthvalue_args *args) {
    return select_in_lines(plan, args->self, (selection_job){select_kth, .rank = args->k - 1});
}

c10l_status c10i_cpu_mode(const c10l_plan *plan, const c10l_mode_args *args) {
    return select_in_lines(plan, args->self, (selection_job){select_mode});
}

c10l_status c10i_cpu_positions_of_ranks(const c10l_plan *plan,
                                        const c10l_positions_of_ranks_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_INDICES, args->ranks));
    C10I_STAGING(staging);
    const c10l_tensor *ranks = c10i_stage_input(&staging, args->ranks, C10L_INT64);
    C10I_TRY(staging.status);
    const selection_job job = {select_ranks, .ranks = (const int64_t *)ranks->data,
                               .rank_count = ranks->sizes[ranks->ndim - 1]};
    return select_in_lines(plan, args->self, job);
}
