/* group_norm and batch_norm where the channel changes every few elements. A sample is a matrix
 * whose columns each belong to one channel. Narrow rows are joined into wider lines, of which the
 * last may be short. Three loops measure tiles, turn each group's moments into a formula for each
 * of its columns, and apply those to the tiles. */
#include "cpu/channel_norm.h"

enum { LEAST_WIDTH = 128, TILE_WIDTH = 512, TILE_LINES = 64 };
_Static_assert(2 * LEAST_WIDTH <= TILE_WIDTH, "a line that may be short must fit in one tile");

enum { CENTER, SCALE, OFFSET, TERM_COUNT };

typedef struct column_job {
    const c10i_channel_norm *norm;
    int64_t sample_length;
    int64_t row_width;
    int64_t width;         /* of a line */
    int64_t bands;         /* tiles down a sample */
    int64_t strips;        /* tiles across it */
    c10i_moments *moments; /* [samples, width, bands] */
    c10l_tensor *terms;    /* [samples, TERM_COUNT, width] */
} column_job;

typedef struct tile {
    int64_t sample;
    int64_t band;
    int64_t column;
    int64_t width;
    int64_t at;  /* its first element */
    int64_t end; /* of its band */
} tile;

static tile tile_of(const column_job *job, int64_t index) {
    tile t = {
        .sample = index / job->strips / job->bands,
        .band = index / job->strips % job->bands,
        .column = index % job->strips * TILE_WIDTH,
    };
    const int64_t band_start = t.band * TILE_LINES * job->width;
    const int64_t band_length = c10i_min(TILE_LINES * job->width, job->sample_length - band_start);
    t.width = c10i_min(TILE_WIDTH, job->width - t.column);
    t.at = t.sample * job->sample_length + band_start + t.column;
    t.end = t.at - t.column + band_length;
    return t;
}

/* The deviations of each column of a tile from its center. */
typedef struct column_sums {
    _Alignas(C10I_CACHE_LINE) double centers[TILE_WIDTH];
    double sums[TILE_WIDTH];
    double squares[TILE_WIDTH];
} column_sums;

static inline void add_deviation(column_sums *columns, int64_t i, double x) {
    const double deviation = x - columns->centers[i];
    columns->sums[i] += deviation;
    columns->squares[i] += deviation * deviation;
}

static void sum_columns(const column_job *job, tile t, column_sums *restrict columns) {
    const c10l_tensor *input = job->norm->input;
    float stage[TILE_WIDTH];
    for (int64_t i = 0; i < t.width; i++)
        columns->sums[i] = columns->squares[i] = 0;
    for (int64_t at = t.at; at < t.end; at += job->width) {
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
static void measure_tile(const column_job *job, tile t) {
    const int64_t whole_lines = (t.end - t.at + t.column) / job->width;
    const int64_t longer_columns = t.end - t.at - whole_lines * job->width;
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
    c10i_moments *moments = job->moments + (t.sample * job->width + t.column) * job->bands + t.band;
    for (int64_t i = 0; i < t.width; i++)
        moments[i * job->bands] =
            (c10i_moments){(double)(whole_lines + (i < longer_columns)), columns.centers[i],
                           columns.sums[i], columns.squares[i]};
}

static c10l_status measure_tiles(void *context, int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; index++)
        measure_tile(context, tile_of(context, index));
    return C10L_OK;
}

static c10i_moments join_group(const column_job *job, int64_t sample, int64_t first) {
    const c10i_channel_norm *norm = job->norm;
    const int64_t count = norm->group_channels * norm->inner * job->bands;
    c10i_moments total = {0};
    for (int64_t column = first * norm->inner; column < job->width; column += job->row_width) {
        const c10i_moments *parts = job->moments + (sample * job->width + column) * job->bands;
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
    const int64_t at = sample * TERM_COUNT * job->width;
    for (int64_t column = channel * inner; column < job->width; column += job->row_width) {
        for (int64_t i = at + column; i < at + column + inner; i++) {
            c10i_write_real(job->terms, i + CENTER * job->width, affine.center);
            c10i_write_real(job->terms, i + SCALE * job->width, affine.scale);
            c10i_write_real(job->terms, i + OFFSET * job->width, affine.offset);
        }
    }
}

static c10l_status settle_groups(void *context, int64_t begin, int64_t end) {
    const column_job *job = context;
    const c10i_channel_norm *norm = job->norm;
    for (int64_t index = begin; index < end; index++) {
        const int64_t sample = index / norm->groups;
        const int64_t first = index % norm->groups * norm->group_channels;
        const c10i_standard standard =
            norm->measures ? c10i_measured_standard(norm, index, join_group(job, sample, first))
                           : c10i_given_standard(norm, index);
        for (int64_t channel = first; channel < first + norm->group_channels; channel++)
            write_terms(job, sample, channel, c10i_affine_of(norm, channel, standard));
    }
    return C10L_OK;
}

static void scale_line_f32(const column_job *job, int64_t at, int64_t count, int64_t first_term) {
    const int64_t width = job->width;
    const float *terms = (const float *)job->terms->data + first_term;
    float stage[TILE_WIDTH];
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
    const int64_t width = job->width;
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
        const tile t = tile_of(job, index);
        const int64_t first_term = t.sample * TERM_COUNT * job->width + t.column;
        for (int64_t at = t.at; at < t.end; at += job->width) {
            if (job->terms->dtype == C10L_FLOAT64)
                scale_line_f64(job, at, c10i_min(t.width, t.end - at), first_term);
            else
                scale_line_f32(job, at, c10i_min(t.width, t.end - at), first_term);
        }
    }
    return C10L_OK;
}

static c10l_status run_loops(column_job *job) {
    enum { JOIN_COST = 64 /* in elements */ };
    const c10i_channel_norm *norm = job->norm;
    const int64_t tiles = norm->samples * job->bands * job->strips;
    const int64_t tile_grain = C10I_NORM_GRAIN / (norm->output->numel / tiles);
    const int64_t joins = job->width / norm->groups * (job->moments ? job->bands : 1);
    if (job->moments)
        C10I_TRY(c10l_parallel_for(0, tiles, tile_grain, measure_tiles, job));
    C10I_TRY(c10l_parallel_for(0, norm->samples * norm->groups, C10I_NORM_GRAIN / JOIN_COST / joins,
                               settle_groups, job));
    return c10l_parallel_for(0, tiles, tile_grain, scale_tiles, job);
}

c10l_status c10i_normalize_columns(const c10i_channel_norm *norm) {
    column_job job = {.norm = norm, .row_width = norm->channels * norm->inner};
    job.sample_length = norm->rows * job.row_width;
    job.width = job.row_width * c10i_min(c10i_ceil_div(LEAST_WIDTH, job.row_width), norm->rows);
    job.bands = c10i_ceil_div(c10i_ceil_div(job.sample_length, job.width), TILE_LINES);
    job.strips = c10i_ceil_div(job.width, TILE_WIDTH);

    const int64_t term_sizes[] = {norm->samples, TERM_COUNT, job.width};
    const int64_t moment_sizes[] = {norm->samples, job.width, job.bands, sizeof(c10i_moments)};
    job.terms = c10i_tensor_new(term_sizes, 3, norm->mean->dtype, C10L_CPU);
    c10l_tensor *moments =
        norm->measures ? c10i_tensor_new(moment_sizes, 4, C10L_UINT8, C10L_CPU) : C10L_NONE;
    if (c10i_is_object(moments))
        job.moments = (c10i_moments *)moments->data;
    const c10l_status status = job.terms && moments ? run_loops(&job) : c10i_pending_failure();
    c10l_release(job.terms);
    c10l_release(moments);
    return status;
}
