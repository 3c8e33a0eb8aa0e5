/* sort and topk, which both write the first k elements of each line in order. If k is a small share
 * of the line, only candidates are sorted: the elements that beat the k-th best so far. */
#include "cpu/driver/block.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/tasks.h"
#include "cpu/reduce/radix_sort.h"
#include "cpu_kernels.h"
#include "tensor/iter.h"

enum {
    CHUNK = 256, /* elements that are converted or filtered at a time */

    /* Candidates pile up to the larger of these before they are sorted. More mean fewer sorts, but
     * a looser bound for the filter in between. */
    FEWEST_CANDIDATES = 32,
    CANDIDATES_PER_RESULT = 4,

    SHORT_LINE = 8, /* up to here, setting up a sorter takes longer than comparing all pairs */
    TASK_ELEMENTS = 1024,  /* short lines are batched to this, to spread the cost of a task */
    SMALLEST_PART = 16384, /* elements of one line that are worth a thread */
    SORTING_COST = 256,    /* of an element, in multiply-adds */
    FILTERING_COST = 8,    /* in the same unit */
};

/* The operands of the iterator. */
enum { INPUT, VALUES, INDICES };

typedef struct sort_job {
    c10l_iter starts; /* of the lines */
    c10l_dtype dtype;
    int64_t size; /* of an element */
    int64_t length;
    int64_t input_step;    /* in bytes */
    int64_t output_stride; /* in elements */
    int64_t k;
    bool descending;
    int64_t most_candidates; /* 0 if whole lines are sorted */
    int64_t lines_per_task;
    int64_t parts; /* of each line */
} sort_job;

typedef struct line {
    const sort_job *job;
    char *const *data; /* of each operand */
    char *scratch;
    c10i_sorter sorter;
    c10i_order order;
} line;

static const char *element_at(const line *in, int64_t position) {
    return in->data[INPUT] + position * in->job->input_step;
}

/* Up to a chunk of elements: where they are if they are adjacent, or else in `buffer`. */
static const void *adjacent_elements(const line *in, int64_t first, int64_t count, void *buffer) {
    const sort_job *job = in->job;
    char *from = (char *)element_at(in, first);
    if (job->input_step == job->size)
        return from;
    c10i_copy_block((c10i_block){buffer, job->size, 0}, (c10i_block){from, job->input_step, 0},
                    count, 1, job->size);
    return buffer;
}

static inline void write_result(const line *in, int64_t rank, int64_t position) {
    const int64_t size = in->job->size;
    const int64_t place = rank * in->job->output_stride;
    c10i_copy_element(in->data[VALUES] + place * size, element_at(in, position), size);
    ((int64_t *)in->data[INDICES])[place] = position;
}

static void load_keys(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const line *in = context;
    for (int64_t first = begin; first < end; first += CHUNK) {
        const int64_t count = c10i_min(CHUNK, end - first);
        const void *elements = adjacent_elements(in, first, count, in->sorter.spare + begin);
        c10i_make_keys(in->sorter.keys + first, elements, in->job->dtype, count,
                       in->job->descending);
    }
}

static void write_results(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const line *in = context;
    for (int64_t rank = begin; rank < end; rank++)
        write_result(in, rank, c10i_position_of(in->order, rank));
}

static void sort_line(line *in) {
    const sort_job *job = in->job;
    in->sorter = c10i_sorter_in(in->scratch, job->length, job->parts);
    c10i_run_parts(load_keys, in, job->length, job->parts);
    in->order = c10i_order_keys(&in->sorter, job->length);
    c10i_run_parts(write_results, in, job->k, job->parts);
}

/* The rank of an element is the number of those that come before it. */
static void sort_short_line(const line *in) {
    const sort_job *job = in->job;
    int64_t keys[SHORT_LINE];
    int64_t gathered[SHORT_LINE];
    const int64_t length = c10i_min(job->length, SHORT_LINE);
    c10i_make_keys(keys, adjacent_elements(in, 0, length, gathered), job->dtype, length,
                   job->descending);
    int64_t ranks[SHORT_LINE] = {0};
    for (int64_t i = 1; i < length; i++) {
        for (int64_t j = 0; j < i; j++) {
            const bool is_before = keys[i] < keys[j];
            ranks[j] += is_before;
            ranks[i] += !is_before;
        }
    }
    for (int64_t i = 0; i < length; i++) {
        if (ranks[i] < job->k)
            write_result(in, ranks[i], i);
    }
}

/* Positions in a line. Those of equal elements are in ascending order. */
typedef struct candidates {
    c10i_sorter sorter;
    int64_t *positions;
    int64_t count;
    int64_t bound_key; /* of the k-th best */
    float bound;       /* its value, or NaN if floats cannot be compared in place of keys */
} candidates;

static int64_t capacity_for_candidates(const sort_job *job) {
    return c10i_round_up(job->most_candidates + CHUNK, C10I_CACHE_LINE);
}

static int64_t bytes_for_candidates(const sort_job *job) {
    const int64_t capacity = capacity_for_candidates(job);
    return capacity * (int64_t)sizeof(int64_t) + c10i_sorter_bytes(capacity, 1);
}

static candidates candidates_of_part(const line *in, int64_t part, int64_t count) {
    const int64_t capacity = capacity_for_candidates(in->job);
    int64_t *positions = (int64_t *)(in->scratch + part * bytes_for_candidates(in->job));
    return (candidates){c10i_sorter_in(positions + capacity, capacity, 1), positions, count};
}

/* Leaves the best k candidates in order, and makes the last of them the bound. */
static void keep_best(const line *in, candidates *found) {
    C10I_ASSERT(found->count >= in->job->k);
    const sort_job *job = in->job;
    const c10i_sorter *sorter = &found->sorter;
    for (int64_t i = 0; i < found->count; i++)
        c10i_copy_element((char *)sorter->spare + i * job->size,
                          element_at(in, found->positions[i]), job->size);
    c10i_make_keys(sorter->keys, sorter->spare, job->dtype, found->count, job->descending);
    const c10i_order order = c10i_order_keys(sorter, found->count);
    for (int64_t rank = 0; rank < job->k; rank++)
        sorter->spare[rank] = (uint64_t)found->positions[c10i_position_of(order, rank)];
    memcpy(found->positions, sorter->spare, (size_t)job->k * sizeof(int64_t));

    found->count = job->k;
    found->bound_key = sorter->keys[c10i_position_of(order, job->k - 1)];
    found->bound = NAN;
    if (job->dtype == C10L_FLOAT32 || c10i_is_half(job->dtype))
        c10i_cast(&found->bound, C10L_FLOAT32, element_at(in, found->positions[job->k - 1]),
                  job->dtype, 1);
}

static inline void add_candidates(candidates *found, int64_t first, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        found->positions[found->count++] = first + __builtin_ctzll(mask);
}

/* Adds the candidates of a whole chunk, by comparing floats. Any NaN passes, and is left to the
 * sort. */
static void filter_floats(const sort_job *job, candidates *found, const void *elements,
                          int64_t first) {
    const float *values = elements;
    if (job->dtype != C10L_FLOAT32) {
        c10i_cast(found->sorter.words, C10L_FLOAT32, elements, job->dtype, CHUNK);
        values = (const float *)found->sorter.words;
    }
    const vec_f32 bound = vec_splat(found->bound);
    const bool descending = job->descending;
    for (int i = 0; i < CHUNK; i += 64) {
        uint64_t beaten = 0;
        for (int lane = 0; lane < 64; lane += VEC_LANES) {
            const vec_f32 x = vec_load(values + i + lane);
            beaten |= (uint64_t)vec_mask_to_bits(descending ? vec_le(x, bound) : vec_le(bound, x))
                      << lane;
        }
        add_candidates(found, first + i, ~beaten);
    }
}

static void filter_keys(const sort_job *job, candidates *found, const void *elements, int64_t first,
                        int64_t count) {
    int64_t *keys = found->sorter.keys;
    const int64_t bound = found->bound_key;
    c10i_make_keys(keys, elements, job->dtype, count, job->descending);
    for (int64_t i = 0; i < count; i += 64) {
        const int64_t lanes = c10i_min(64, count - i);
        uint64_t better = 0;
        for (int64_t lane = 0; lane < lanes; lane++)
            better |= (uint64_t)(keys[i + lane] < bound) << lane;
        add_candidates(found, first + i, better);
    }
}

/* Finds the best k of one part of a line. */
static void find_best(const void *context, int64_t part, int64_t begin, int64_t end) {
    const line *in = context;
    const sort_job *job = in->job;
    C10I_ASSERT(end - begin >= job->most_candidates);
    candidates found = candidates_of_part(in, part, job->most_candidates);
    for (int64_t i = 0; i < found.count; i++)
        found.positions[i] = begin + i;
    for (int64_t first = begin + found.count; first < end; first += CHUNK) {
        if (found.count >= job->most_candidates)
            keep_best(in, &found);
        const int64_t count = c10i_min(CHUNK, end - first);
        const void *elements = adjacent_elements(in, first, count, found.sorter.spare);
        if (count == CHUNK && !isnan(found.bound))
            filter_floats(job, &found, elements, first);
        else
            filter_keys(job, &found, elements, first, count);
    }
    keep_best(in, &found);
}

static void filter_line(const line *in) {
    const sort_job *job = in->job;
    c10i_run_parts(find_best, in, job->length, job->parts);
    candidates best = candidates_of_part(in, 0, job->k);
    for (int64_t part = 1; part < job->parts; part++) {
        memcpy(best.positions + best.count, candidates_of_part(in, part, job->k).positions,
               (size_t)job->k * sizeof(int64_t));
        best.count += job->k;
        if (part + 1 == job->parts || best.count + job->k > job->most_candidates)
            keep_best(in, &best);
    }
    for (int64_t rank = 0; rank < job->k; rank++)
        write_result(in, rank, best.positions[rank]);
}

static void order_lines(const void *context, int64_t task, void *scratch) {
    const sort_job *job = context;
    const int64_t first = task * job->lines_per_task;
    const int64_t count = c10i_min(job->lines_per_task, job->starts.numel - first);
    c10i_cursor cursor;
    c10i_cursor_seek(&cursor, &job->starts, 0, first);
    line in = {job, cursor.data, scratch};
    for (int64_t i = 0; i < count; i++, c10i_cursor_next(&cursor)) {
        if (job->most_candidates > 0)
            filter_line(&in);
        else if (job->length <= SHORT_LINE)
            sort_short_line(&in);
        else
            sort_line(&in);
    }
}

static void find_lines(sort_job *job, const c10l_plan *plan, const c10l_tensor *input,
                       int64_t dim) {
    const c10l_tensor *values = plan->outputs[0];
    const bool is_scalar = input->ndim == 0;
    job->dtype = input->dtype;
    job->size = c10i_item_size(input->dtype);
    job->length = is_scalar ? 1 : input->sizes[dim];
    job->k = is_scalar ? 1 : values->sizes[dim];
    job->input_step = (job->length == 1 ? 1 : input->strides[dim]) * job->size;
    job->output_stride = job->k == 1 ? 1 : values->strides[dim];

    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < input->ndim; d++)
        sizes[d] = d == dim ? 1 : input->sizes[d];
    c10i_iter_start(&job->starts, sizes, input->ndim);
    const c10l_tensor *operands[] = {input, values, plan->outputs[1]};
    for (int i = 0; i < C10I_COUNT_OF(operands); i++)
        c10i_iter_add_strided(&job->starts, operands[i]->data, operands[i]->dtype,
                              operands[i]->strides, input->ndim);
    c10i_iter_merge(&job->starts);
}

static c10l_status order_along(const c10l_plan *plan, const c10l_tensor *input, int64_t dim,
                               bool descending) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_REALS, input));
    sort_job job; /* not zeroed, since the iterator is large */
    find_lines(&job, plan, input, dim);
    job.descending = descending;
    const int64_t most_candidates = c10i_max(job.k * CANDIDATES_PER_RESULT, FEWEST_CANDIDATES);
    const bool filters = job.length / 2 > most_candidates;
    job.most_candidates = filters ? most_candidates : 0;
    job.lines_per_task = c10i_ceil_div(TASK_ELEMENTS, job.length);

    const double sorted = filters ? 2.0 * (double)most_candidates : (double)job.length;
    const int64_t lines = job.starts.numel;
    const int64_t threads = c10i_threads_for(
        (double)lines * (sorted * SORTING_COST + (double)job.length * FILTERING_COST));
    /* Threads share the lines, unless more of them can work on one line at a time. */
    const int64_t parts =
        c10i_min(threads, job.length / c10i_max(SMALLEST_PART, 2 * job.most_candidates));
    job.parts = parts > lines ? parts : 1;

    const c10i_tasks tasks = {order_lines, &job, c10i_ceil_div(lines, job.lines_per_task),
                              filters ? job.parts * bytes_for_candidates(&job)
                                      : c10i_sorter_bytes(job.length, job.parts)};
    return c10i_run_tasks(&tasks, job.parts > 1 ? 1 : threads);
}

c10l_status c10i_cpu_sort(const c10l_plan *plan, const c10l_sort_args *args) {
    return order_along(plan, args->self, args->dim, args->descending);
}

c10l_status c10i_cpu_topk(const c10l_plan *plan, const c10l_topk_args *args) {
    return order_along(plan, args->self, args->dim, args->largest);
}
