/* embedding_bag, and the gradient of its weight. Both list, for each row of their result, the rows
 * of a table that it is made of; the gradient's list is that of the bags, sorted by index. One
 * thread sums a row in the order of its list, so the bits depend on no split of the work. */
#include "ops/index/embedding_bag.h"

#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/walk.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>
#include <inttypes.h>

enum {
    STRIP = 512,       /* columns, whose sums stay on the stack */
    BLOCK_VECTORS = 4, /* sums that fit the registers of every instruction set */
    BLOCK = BLOCK_VECTORS * VEC_LANES,
    LOOK_AHEAD = 16, /* terms, which cover the time that a row takes to come from memory */
    NO_BAG = -1,
};

typedef struct term {
    int64_t row;
    double scale;
} term;

typedef struct bags_job {
    const c10l_tensor *table; /* contiguous */
    const c10l_tensor *result;
    int64_t *starts; /* bag b has the terms from starts[b] up to starts[b + 1] */
    term *terms;     /* with room for LOOK_AHEAD more */
    c10i_bag_mode mode;
    int64_t *max_rows; /* laid out as the result */
} bags_job;

/* Some columns of a bag. */
typedef struct strip {
    const term *first;
    const term *end;
    int64_t column;
    int64_t length;
    int64_t result_at;
} strip;

/* Where a term's part of the strip lies in the table. */
static int64_t place_of(const bags_job *job, const strip *part, const term *now) {
    return now->row * job->table->sizes[1] + part->column;
}

static c10i_long_sums sums_of_strip(void *running, void *totals, c10l_dtype dtype, int64_t length) {
    return (c10i_long_sums){
        running, dtype, .rows = 1, .columns = length, .totals = totals, .span = C10I_LONGEST_CHAIN};
}

VEC_INLINE vec_f32 load_lanes(const char *from, c10l_dtype dtype, int64_t count) {
    if (dtype == C10L_FLOAT32)
        return c10i_load_up_to((const float *)from, count);
    uint16_t few[VEC_LANES] = {0};
    const uint16_t *halves = (const uint16_t *)from;
    if (count < VEC_LANES)
        halves = memcpy(few, from, (size_t)count * sizeof *few);
    return dtype == C10L_FLOAT16 ? vec_load_float16(halves) : vec_load_bfloat16(halves);
}

/* Adds the terms to `vectors` sums of `lanes` columns each, which stay in registers meanwhile. */
VEC_INLINE void add_to_block(float *sums, const c10l_tensor *table, const strip *part,
                             c10l_dtype dtype, int vectors, int64_t lanes) {
    const int64_t item_size = dtype == C10L_FLOAT32 ? sizeof(float) : sizeof(uint16_t);
    const int64_t row_bytes = table->sizes[1] * item_size;
    const char *columns = table->data + part->column * item_size;
    vec_f32 held[BLOCK_VECTORS];
    VEC_UNROLL
    for (int64_t k = 0; k < vectors; k++)
        held[k] = vec_load(sums + k * VEC_LANES);
    for (const term *now = part->first; now < part->end; now++) {
        const char *values = columns + now->row * row_bytes;
        const char *later = columns + now[LOOK_AHEAD].row * row_bytes;
        const vec_f32 scale = vec_splat((float)now->scale);
        VEC_UNROLL
        for (int64_t k = 0; k < vectors; k++) {
            const int64_t at = k * VEC_LANES * item_size;
            __builtin_prefetch(later + at);
            held[k] = vec_add(held[k], vec_mul(scale, load_lanes(values + at, dtype, lanes)));
        }
    }
    VEC_UNROLL
    for (int64_t k = 0; k < vectors; k++)
        vec_store(sums + k * VEC_LANES, held[k]);
}

VEC_INLINE void add_terms(float *sums, const c10l_tensor *table, strip part, c10l_dtype dtype) {
    while (part.length > 0) {
        const int64_t done = part.length >= BLOCK ? BLOCK : VEC_LANES;
        if (done == BLOCK)
            add_to_block(sums, table, &part, dtype, BLOCK_VECTORS, VEC_LANES);
        else
            add_to_block(sums, table, &part, dtype, 1, part.length);
        sums += done;
        part.column += done;
        part.length -= done;
    }
}

static void sum_floats(const bags_job *job, const strip *part) {
    _Alignas(C10I_CACHE_LINE) float sums[STRIP];
    float totals[STRIP];
    const int64_t length = part->length;
    memset(sums, 0, (size_t)c10i_round_up(length, VEC_LANES) * sizeof *sums);
    c10i_long_sums long_sums = sums_of_strip(sums, totals, C10L_FLOAT32, length);
    for (strip span = *part; span.first < part->end; span.first = span.end) {
        span.end = span.first + c10i_min(part->end - span.first, C10I_LONGEST_CHAIN);
        c10i_admit_terms(&long_sums, span.end - span.first);
        if (job->table->dtype == C10L_FLOAT32)
            add_terms(sums, job->table, span, C10L_FLOAT32);
        else if (job->table->dtype == C10L_FLOAT16)
            add_terms(sums, job->table, span, C10L_FLOAT16);
        else
            add_terms(sums, job->table, span, C10L_BFLOAT16);
    }
    c10i_finish_sums(&long_sums);
    const float count = (float)(part->end - part->first);
    for (int64_t i = 0; job->mode == C10I_BAG_MEAN && i < length; i += VEC_LANES)
        vec_store(sums + i, vec_div(vec_load(sums + i), vec_splat(count)));
    c10i_store_run(job->result, part->result_at, length, sums, C10L_FLOAT32);
}

static void sum_doubles(const bags_job *job, const strip *part) {
    double *restrict sums = (double *)job->result->data + part->result_at;
    double totals[STRIP];
    const int64_t length = part->length;
    memset(sums, 0, (size_t)length * sizeof *sums);
    c10i_long_sums long_sums = sums_of_strip(sums, totals, C10L_FLOAT64, length);
    for (const term *now = part->first; now < part->end; now++) {
        c10i_admit_terms(&long_sums, 1);
        const double *values = (const double *)job->table->data + place_of(job, part, now);
        const double scale = now->scale;
        C10I_INDEPENDENT
        for (int64_t i = 0; i < length; i++)
            sums[i] += scale * values[i];
    }
    c10i_finish_sums(&long_sums);
    for (int64_t i = 0; job->mode == C10I_BAG_MEAN && i < length; i++)
        sums[i] /= (double)(part->end - part->first);
}

/* Doubles hold every dtype exactly, and are as wide as the numbers of the rows. */
static void find_maxima(const bags_job *job, const strip *part) {
    double maxima[STRIP];
    double values[STRIP];
    int64_t *restrict rows = job->max_rows + part->result_at;
    const int64_t length = part->length;
    c10i_load_run(maxima, C10L_FLOAT64, job->table, place_of(job, part, part->first), length);
    for (int64_t i = 0; i < length; i++)
        rows[i] = part->first->row;
    for (const term *now = part->first + 1; now < part->end; now++) {
        c10i_load_run(values, C10L_FLOAT64, job->table, place_of(job, part, now), length);
        const int64_t row = now->row;
        for (int64_t i = 0; i < length; i++) {
            const int64_t wins = -(int64_t)(values[i] > maxima[i]);
            rows[i] = (row & wins) | (rows[i] & ~wins);
            maxima[i] = values[i] > maxima[i] ? values[i] : maxima[i];
        }
    }
    c10i_store_run(job->result, part->result_at, length, maxima, C10L_FLOAT64);
}

static void clear_bags(const bags_job *job, int64_t begin, int64_t end) {
    const int64_t width = job->result->sizes[1];
    const size_t count = (size_t)((end - begin) * width);
    memset(c10i_element_at(job->result, begin * width), 0,
           count * (size_t)c10i_item_size(job->result->dtype));
    if (job->mode == C10I_BAG_MAX)
        memset(job->max_rows + begin * width, 0, count * sizeof *job->max_rows);
}

static c10l_status reduce_range(void *context, int64_t begin, int64_t end) {
    const bags_job *job = context;
    const int64_t width = job->result->sizes[1];
    void (*const sum)(const bags_job *, const strip *) =
        job->result->dtype == C10L_FLOAT64 ? sum_doubles : sum_floats;
    int64_t first_empty = begin;
    for (int64_t bag = begin; bag < end; bag++) {
        if (job->starts[bag] == job->starts[bag + 1])
            continue;
        if (first_empty < bag)
            clear_bags(job, first_empty, bag);
        first_empty = bag + 1;
        for (int64_t column = 0; column < width; column += STRIP) {
            const strip part = {job->terms + job->starts[bag], job->terms + job->starts[bag + 1],
                                column, c10i_min(STRIP, width - column), bag * width + column};
            (job->mode == C10I_BAG_MAX ? find_maxima : sum)(job, &part);
        }
    }
    clear_bags(job, first_empty, end);
    return C10L_OK;
}

static c10l_status reduce_all(bags_job *job) {
    const c10l_tensor *result = job->result;
    if (result->numel == 0)
        return C10L_OK;
    const int64_t bags = result->sizes[0];
    memset(job->terms + job->starts[bags], 0, LOOK_AHEAD * sizeof *job->terms);
    const int64_t rows_in_grain =
        C10I_COPY_GRAIN / (result->sizes[1] * c10i_item_size(result->dtype));
    const int64_t grain = rows_in_grain / (1 + job->starts[bags] / bags);
    return c10l_parallel_for(0, bags, c10i_max(grain, 1), reduce_range, job);
}

/* Gives the job its table, and room for the lists. */
static c10l_status stage_job(bags_job *job, c10i_staging *staging, c10l_tensor *table,
                             int64_t term_count) {
    const int64_t start_count = job->result->sizes[0] + 1;
    const int64_t term_sizes[] = {term_count + LOOK_AHEAD, sizeof(term) / sizeof(int64_t)};
    job->table = c10i_stage_contiguous(staging, table);
    const c10l_tensor *starts = c10i_stage_scratch(staging, &start_count, 1, C10L_INT64);
    const c10l_tensor *terms = c10i_stage_scratch(staging, term_sizes, 2, C10L_INT64);
    C10I_TRY(staging->status);
    job->starts = (int64_t *)starts->data;
    job->terms = (term *)terms->data;
    return C10L_OK;
}

C10I_INLINE c10l_status check_row(int64_t row, int64_t rows) {
    if ((uint64_t)row < (uint64_t)rows)
        return C10L_OK;
    c10l_fail(C10L_ERROR_RUNTIME, "index %" PRId64 " is out of bounds for %" PRId64 " embeddings",
              row, rows);
    return C10L_ERROR_RUNTIME; /* as a constant, so that the callers' loops make no call */
}

static c10l_status check_offsets(const c10l_tensor *offsets, int64_t index_count) {
    const int64_t *values = (const int64_t *)offsets->data;
    for (int64_t i = 0; i < offsets->numel; i++) {
        if (i == 0 ? values[i] != 0 : values[i] < values[i - 1] || values[i] > index_count)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "the offsets must rise from 0 to at most %" PRId64
                             ", but offset %" PRId64 " is %" PRId64,
                             index_count, i, values[i]);
    }
    return C10L_OK;
}

/* `places` has the indices, each of which gives way to its bag. */
static c10l_status list_bags(const bags_job *job, const c10l_reduce_bags_args *args,
                             const c10l_tensor *offsets, int64_t *restrict places) {
    const int64_t count = args->indices->numel;
    const int64_t rows = args->weight->sizes[0];
    const int64_t given_padding = args->padding_idx.present ? args->padding_idx.value : rows;
    const int64_t padding = given_padding + (given_padding < 0 ? rows : 0);
    const c10l_tensor *scales = args->per_sample_weights;
    const int64_t *firsts = (const int64_t *)offsets->data;
    term *restrict next = job->terms;
    int64_t at = 0;
    job->starts[0] = 0;
    for (int64_t bag = 0; bag < job->result->sizes[0]; bag++) {
        for (const int64_t end = bag + 1 < offsets->numel ? firsts[bag + 1] : count; at < end;
             at++) {
            const int64_t row = places[at];
            C10I_TRY(check_row(row, rows));
            places[at] = row == padding ? NO_BAG : bag;
            if (row != padding)
                *next++ = (term){row, c10i_read_item_or(scales, at, 1)};
        }
        job->starts[bag + 1] = next - job->terms;
    }
    for (; at < count; at++) {
        C10I_TRY(check_row(places[at], rows));
        places[at] = NO_BAG;
    }
    return C10L_OK;
}

c10l_status c10i_cpu_reduce_bags(const c10l_plan *plan, const c10l_reduce_bags_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->weight, args->per_sample_weights));
    bags_job job = {.result = plan->outputs[0],
                    .mode = (c10i_bag_mode)args->mode,
                    .max_rows = (int64_t *)plan->outputs[3]->data};
    /* The offsets and the indices are copied, so that no thread can change them once checked. */
    C10I_STAGING(staging);
    const c10l_tensor *offsets = c10i_stage_copy(&staging, args->offsets, C10L_INT64);
    C10I_TRY(stage_job(&job, &staging, args->weight, args->indices->numel));
    C10I_TRY(check_offsets(offsets, args->indices->numel));
    C10I_TRY(c10i_copy(plan->outputs[1], args->indices));
    C10I_TRY(list_bags(&job, args, offsets, (int64_t *)plan->outputs[1]->data));
    int64_t *bag_sizes = (int64_t *)plan->outputs[2]->data;
    for (int64_t bag = 0; bag < job.result->sizes[0]; bag++)
        bag_sizes[bag] = job.starts[bag + 1] - job.starts[bag];
    return reduce_all(&job);
}

c10l_status c10i_cpu_reduce_bags_backward(const c10l_plan *plan,
                                          const c10l_reduce_bags_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad_output, args->scales));
    const int64_t count = args->indices->numel;
    const int64_t rows = args->num_weights;
    bags_job job = {.result = plan->outputs[0], .mode = C10I_BAG_SUM};
    C10I_STAGING(staging);
    const c10l_tensor *staged_indices = c10i_stage_copy(&staging, args->indices, C10L_INT64);
    const c10l_tensor *staged_bags = c10i_stage_copy(&staging, args->offset2bag, C10L_INT64);
    C10I_TRY(stage_job(&job, &staging, args->grad_output, count));
    const int64_t *indices = (const int64_t *)staged_indices->data;
    const int64_t *bags = (const int64_t *)staged_bags->data;

    /* A counting sort, which fills each row's list from its end. */
    memset(job.starts, 0, (size_t)(rows + 1) * sizeof *job.starts);
    for (int64_t at = 0; at < count; at++) {
        C10I_TRY(check_row(indices[at], rows));
        if (bags[at] < NO_BAG || bags[at] >= job.table->sizes[0])
            return c10l_fail(C10L_ERROR_RUNTIME, "grad_output has no row %" PRId64, bags[at]);
        job.starts[indices[at]] += bags[at] != NO_BAG;
    }
    for (int64_t row = 0; row < rows; row++)
        job.starts[row + 1] += job.starts[row];
    for (int64_t at = count - 1; at >= 0; at--) {
        if (bags[at] != NO_BAG)
            job.terms[--job.starts[indices[at]]] =
                (term){bags[at], c10i_read_item_or(args->scales, at, 1)};
    }
    return reduce_all(&job);
}
