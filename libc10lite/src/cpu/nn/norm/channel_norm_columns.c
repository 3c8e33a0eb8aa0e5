/* group_norm and batch_norm where the channel changes every few elements. Three loops measure
 * tiles, turn each group's moments into a formula for each of its columns, and apply those to the
 * tiles. */
#include "cpu/nn/norm/channel_tiles.h"

enum { CENTER, SCALE, OFFSET, TERM_COUNT };

typedef struct column_job {
    const c10i_channel_norm *norm;
    c10i_tiling tiling;
    c10i_moments *moments; /* [samples, width, bands] */
    c10l_tensor *terms;    /* [samples, TERM_COUNT, width] */
} column_job;

/* The deviations of each column of a tile from its center. */
typedef struct column_sums {
    _Alignas(C10I_CACHE_LINE) double centers[C10I_TILE_WIDTH];
    double sums[C10I_TILE_WIDTH];
    double squares[C10I_TILE_WIDTH];
} column_sums;

static inline void add_deviation(column_sums *columns, int64_t i, double x) {
    const double deviation = x - columns->centers[i];
    columns->sums[i] += deviation;
    columns->squares[i] += deviation * deviation;
}

static void sum_columns(const column_job *job, c10i_column_tile t, column_sums *restrict columns) {
    const c10l_tensor *input = job->norm->input;
    float stage[C10I_TILE_WIDTH];
    for (int64_t i = 0; i < t.width; i++)
        columns->sums[i] = columns->squares[i] = 0;
    for (int64_t at = t.at; at < t.end; at += job->tiling.width) {
        const int64_t count = c10i_min(t.width, t.end - at);
        if (input->dtype == C10L_FLOAT64) {
            for (int64_t i = 0; i < count; i++)
                add_deviation(columns, i, ((const double *)input->data)[at + i]);
        } else {
            const float *line = c10i_read_floats(input, at, count, stage);
            for (int64_t i = 0; i < count; i++)
                add_deviation(columns, i, line[i]);
        }
    }
}

/* The first line is the center. It may be far from the mean, which costs a few bits of the sums.
 * Only float64 would miss those, so it takes a second pass about a better center. */
static void measure_tile(const column_job *job, c10i_column_tile t) {
    const int64_t whole_lines = (t.end - t.at + t.column) / job->tiling.width;
    const int64_t longer_columns = t.end - t.at - whole_lines * job->tiling.width;
    column_sums columns;
    memset(columns.centers, 0, sizeof columns.centers);
    for (int64_t i = 0; i < c10i_min(t.width, t.end - t.at); i++)
        columns.centers[i] = c10i_read_real(job->norm->input, t.at + i);
    sum_columns(job, t, &columns);
    if (job->norm->input->dtype == C10L_FLOAT64) {
        for (int64_t i = 0; i < t.width; i++)
            columns.centers[i] +=
                columns.sums[i] / (double)c10i_max(whole_lines + (i < longer_columns), 1);
        sum_columns(job, t, &columns);
    }
    c10i_moments *moments =
        job->moments + (t.sample * job->tiling.width + t.column) * job->tiling.bands + t.band;
    for (int64_t i = 0; i < t.width; i++)
        moments[i * job->tiling.bands] =
            (c10i_moments){(double)(whole_lines + (i < longer_columns)), columns.centers[i],
                           columns.sums[i], columns.squares[i]};
}

static c10l_status measure_tiles(void *context, int64_t begin, int64_t end) {
    const column_job *job = context;
    for (int64_t index = begin; index < end; index++)
        measure_tile(job, c10i_tile_of(&job->tiling, index));
    return C10L_OK;
}

static c10i_moments join_group(const column_job *job, int64_t sample, int64_t first) {
    const c10i_channel_norm *norm = job->norm;
    const int64_t count = norm->group_channels * norm->inner * job->tiling.bands;
    c10i_moments total = {0};
    for (int64_t column = first * norm->inner; column < job->tiling.width;
         column += job->tiling.row_width) {
        const c10i_moments *parts =
            job->moments + (sample * job->tiling.width + column) * job->tiling.bands;
        for (int64_t i = 0; i < count; i++) {
            if (parts[i].count > 0)
                total = c10i_join_moments(total, parts[i]);
        }
    }
    return total;
}

static void write_terms(const column_job *job, int64_t sample, int64_t channel,
                        c10i_channel_affine affine) {
    const int64_t inner = job->norm->inner;
    const int64_t at = sample * TERM_COUNT * job->tiling.width;
    for (int64_t column = channel * inner; column < job->tiling.width;
         column += job->tiling.row_width) {
        for (int64_t i = at + column; i < at + column + inner; i++) {
            c10i_write_real(job->terms, i + CENTER * job->tiling.width, affine.center);
            c10i_write_real(job->terms, i + SCALE * job->tiling.width, affine.scale);
            c10i_write_real(job->terms, i + OFFSET * job->tiling.width, affine.offset);
        }
    }
}

static c10l_status write_group_terms(void *context, int64_t begin, int64_t end) {
    const column_job *job = context;
    const c10i_channel_norm *norm = job->norm;
    for (int64_t index = begin; index < end; index++) {
        const int64_t sample = index / norm->groups;
        const int64_t first = index % norm->groups * norm->group_channels;
        const c10i_statistics statistics =
            norm->measures ? c10i_measured_statistics(norm, index, join_group(job, sample, first))
                           : c10i_given_statistics(norm, index);
        for (int64_t channel = first; channel < first + norm->group_channels; channel++)
            write_terms(job, sample, channel, c10i_affine_of(norm, channel, statistics));
    }
    return C10L_OK;
}

static void scale_line_f32(const column_job *job, int64_t at, int64_t count, int64_t first_term) {
    const int64_t width = job->tiling.width;
    const float *terms = (const float *)job->terms->data + first_term;
    float stage[C10I_TILE_WIDTH];
    const float *in = c10i_read_floats(job->norm->input, at, count, stage);
    float *out = c10i_room_for_floats(job->norm->output, at, stage);
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const int64_t left = count - i;
        const vec_f32 center = c10i_load_up_to(terms + CENTER * width + i, left);
        const vec_f32 scale = c10i_load_up_to(terms + SCALE * width + i, left);
        const vec_f32 offset = c10i_load_up_to(terms + OFFSET * width + i, left);
        const vec_f32 deviation = vec_sub(c10i_load_up_to(in + i, left), center);
        c10i_store_up_to(out + i, vec_fma(deviation, scale, offset), left);
    }
    c10i_write_floats(job->norm->output, at, count, out);
}

static void scale_line_f64(const column_job *job, int64_t at, int64_t count, int64_t first_term) {
    const int64_t width = job->tiling.width;
    const double *terms = (const double *)job->terms->data + first_term;
    const double *in = (const double *)job->norm->input->data + at;
    double *out = (double *)job->norm->output->data + at;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        out[i] = (in[i] - terms[CENTER * width + i]) * terms[SCALE * width + i] +
                 terms[OFFSET * width + i];
}

static c10l_status scale_tiles(void *context, int64_t begin, int64_t end) {
    const column_job *job = context;
    for (int64_t index = begin; index < end; index++) {
        const c10i_column_tile t = c10i_tile_of(&job->tiling, index);
        const int64_t first_term = t.sample * TERM_COUNT * job->tiling.width + t.column;
        for (int64_t at = t.at; at < t.end; at += job->tiling.width) {
            if (job->terms->dtype == C10L_FLOAT64)
                scale_line_f64(job, at, c10i_min(t.width, t.end - at), first_term);
            else
                scale_line_f32(job, at, c10i_min(t.width, t.end - at), first_term);
        }
    }
    return C10L_OK;
}

static c10l_status run_loops(column_job *job) {
    enum { JOIN_COST = 64 /* of merging one column's moments, counted in elements */ };
    const c10i_channel_norm *norm = job->norm;
    const int64_t joins = job->tiling.width / norm->groups * (job->moments ? job->tiling.bands : 1);
    if (job->moments)
        C10I_TRY(c10l_parallel_for(0, job->tiling.count, job->tiling.grain, measure_tiles, job));
    C10I_TRY(c10l_parallel_for(0, norm->samples * norm->groups, C10I_NORM_GRAIN / JOIN_COST / joins,
                               write_group_terms, job));
    return c10l_parallel_for(0, job->tiling.count, job->tiling.grain, scale_tiles, job);
}

c10l_status c10i_normalize_columns(const c10i_channel_norm *norm) {
    column_job job = {.norm = norm, .tiling = c10i_tiling_of(norm)};
    const int64_t term_sizes[] = {norm->samples, TERM_COUNT, job.tiling.width};
    const int64_t moment_sizes[] = {norm->samples, job.tiling.width, job.tiling.bands,
                                    sizeof(c10i_moments)};
    C10I_STAGING(staging);
    job.terms = c10i_stage_scratch(&staging, term_sizes, 3, norm->mean->dtype);
    c10l_tensor *moments =
        norm->measures ? c10i_stage_scratch(&staging, moment_sizes, 4, C10L_UINT8) : C10L_NONE;
    C10I_TRY(staging.status);
    if (norm->measures)
        job.moments = (c10i_moments *)moments->data;
    return run_loops(&job);
}
