/* The gradients of group_norm and batch_norm where the channel changes every few elements. Three
 * loops sum down the columns of tiles, turn each group's sums into a formula for each of its
 * columns, and apply those to the tiles. */
#include "cpu/nn/norm/channel_norm_backward.h"
#include "cpu/nn/norm/channel_tiles.h"

enum { CENTER, SCALE, SLOPE, OFFSET, TERM_COUNT };
enum { DEVIATIONS, GRADS, PRODUCTS, SUM_COUNT };

/* `terms` and `sums` have the dtype of the loops. */
typedef struct column_job {
    const c10i_channel_backward *backward;
    const c10i_channel_norm *norm;
    c10i_tiling tiling;
    c10l_tensor *terms; /* [samples, TERM_COUNT, width] */
    c10l_tensor *sums;  /* [samples, bands, SUM_COUNT, width], or C10L_NONE */
} column_job;

static int64_t start_of_terms(const column_job *job, int64_t sample) {
    return sample * TERM_COUNT * job->tiling.width;
}

static int64_t start_of_sums(const column_job *job, int64_t sample, int64_t band) {
    return (sample * job->tiling.bands + band) * SUM_COUNT * job->tiling.width;
}

static void write_term(const column_job *job, int64_t sample, int64_t channel, int term,
                       double value) {
    const int64_t inner = job->norm->inner;
    const int64_t width = job->tiling.width;
    const int64_t at = start_of_terms(job, sample) + term * width;
    for (int64_t column = channel * inner; column < width; column += job->tiling.row_width) {
        for (int64_t i = column; i < column + inner; i++)
            c10i_write_real(job->terms, at + i, value);
    }
}

static void write_centers(const column_job *job) {
    const c10i_channel_norm *norm = job->norm;
    for (int64_t index = 0; index < norm->samples * norm->groups; index++) {
        const int64_t first = index % norm->groups * norm->group_channels;
        for (int64_t channel = first; channel < first + norm->group_channels; channel++)
            write_term(job, index / norm->groups, channel, CENTER,
                       c10i_read_real(norm->mean, index));
    }
}

static void sum_line_f32(const column_job *job, c10i_column_tile t, int64_t at, int64_t count) {
    const int64_t width = job->tiling.width;
    const float *centers =
        (const float *)job->terms->data + start_of_terms(job, t.sample) + t.column;
    float *sums = (float *)job->sums->data + start_of_sums(job, t.sample, t.band) + t.column;
    float stages[2][C10I_TILE_WIDTH];
    const float *grad = c10i_read_floats(job->backward->grad, at, count, stages[0]);
    const float *in = c10i_read_floats(job->norm->input, at, count, stages[1]);
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const float deviation = in[i] - centers[i];
        sums[DEVIATIONS * width + i] += deviation;
        sums[GRADS * width + i] += grad[i];
        sums[PRODUCTS * width + i] += grad[i] * deviation;
    }
}

static void sum_line_f64(const column_job *job, c10i_column_tile t, int64_t at, int64_t count) {
    const int64_t width = job->tiling.width;
    const double *centers =
        (const double *)job->terms->data + start_of_terms(job, t.sample) + t.column;
    double *sums = (double *)job->sums->data + start_of_sums(job, t.sample, t.band) + t.column;
    const double *grad = (const double *)job->backward->grad->data + at;
    const double *in = (const double *)job->norm->input->data + at;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const double deviation = in[i] - centers[i];
        sums[DEVIATIONS * width + i] += deviation;
        sums[GRADS * width + i] += grad[i];
        sums[PRODUCTS * width + i] += grad[i] * deviation;
    }
}

static void sum_tile(const column_job *job, c10i_column_tile t) {
    const int64_t width = job->tiling.width;
    const int64_t item_size = c10i_item_size(job->sums->dtype);
    const int64_t start = start_of_sums(job, t.sample, t.band) + t.column;
    for (int k = 0; k < SUM_COUNT; k++)
        memset(job->sums->data + (start + k * width) * item_size, 0, (size_t)(t.width * item_size));
    for (int64_t at = t.at; at < t.end; at += width) {
        if (job->sums->dtype == C10L_FLOAT64)
            sum_line_f64(job, t, at, c10i_min(t.width, t.end - at));
        else
            sum_line_f32(job, t, at, c10i_min(t.width, t.end - at));
    }
}

static c10l_status sum_tiles(void *context, int64_t begin, int64_t end) {
    const column_job *job = context;
    for (int64_t index = begin; index < end; index++)
        sum_tile(job, c10i_tile_of(&job->tiling, index));
    return C10L_OK;
}

static c10i_gradient_sums join_channel(const column_job *job, int64_t sample, int64_t channel) {
    const int64_t inner = job->norm->inner;
    const int64_t width = job->tiling.width;
    c10i_gradient_sums total = {0};
    for (int64_t band = 0; band < job->tiling.bands; band++) {
        const int64_t at = start_of_sums(job, sample, band);
        for (int64_t column = channel * inner; column < width; column += job->tiling.row_width) {
            for (int64_t i = at + column; i < at + column + inner; i++) {
                total.deviations += c10i_read_real(job->sums, i + DEVIATIONS * width);
                total.grads += c10i_read_real(job->sums, i + GRADS * width);
                total.products += c10i_read_real(job->sums, i + PRODUCTS * width);
            }
        }
    }
    return total;
}

static c10l_status write_group_terms(void *context, int64_t begin, int64_t end) {
    const column_job *job = context;
    const c10i_channel_norm *norm = job->norm;
    c10i_gradient_sums *sums = job->backward->sums;
    for (int64_t index = begin; index < end; index++) {
        const int64_t sample = index / norm->groups;
        const int64_t first = index % norm->groups * norm->group_channels;
        const int64_t last = first + norm->group_channels;
        for (int64_t channel = first; sums && channel < last; channel++)
            sums[sample * norm->channels + channel] = join_channel(job, sample, channel);
        const c10i_channel_terms group = c10i_terms_of_group(job->backward, index);
        for (int64_t channel = first; channel < last; channel++) {
            const c10i_channel_terms terms = c10i_terms_of_channel(norm, channel, group);
            write_term(job, sample, channel, SCALE, terms.scale);
            write_term(job, sample, channel, SLOPE, terms.slope);
            write_term(job, sample, channel, OFFSET, terms.offset);
        }
    }
    return C10L_OK;
}

static void differentiate_line_f32(const column_job *job, int64_t at, int64_t count,
                                   int64_t first_term) {
    const c10i_channel_norm *norm = job->norm;
    const int64_t width = job->tiling.width;
    const float *terms = (const float *)job->terms->data + first_term;
    float stages[2][C10I_TILE_WIDTH];
    const float *grad = c10i_read_floats(job->backward->grad, at, count, stages[0]);
    const float *in = norm->measures ? c10i_read_floats(norm->input, at, count, stages[1]) : NULL;
    float *out = c10i_room_for_floats(norm->output, at, stages[0]);
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const float rest = in ? (in[i] - terms[CENTER * width + i]) * terms[SLOPE * width + i] +
                                    terms[OFFSET * width + i]
                              : 0;
        out[i] = grad[i] * terms[SCALE * width + i] + rest;
    }
    c10i_write_floats(norm->output, at, count, out);
}

static void differentiate_line_f64(const column_job *job, int64_t at, int64_t count,
                                   int64_t first_term) {
    const c10i_channel_norm *norm = job->norm;
    const int64_t width = job->tiling.width;
    const double *terms = (const double *)job->terms->data + first_term;
    const double *grad = (const double *)job->backward->grad->data + at;
    const double *in = norm->measures ? (const double *)norm->input->data + at : NULL;
    double *out = (double *)norm->output->data + at;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const double rest = in ? (in[i] - terms[CENTER * width + i]) * terms[SLOPE * width + i] +
                                     terms[OFFSET * width + i]
                               : 0;
        out[i] = grad[i] * terms[SCALE * width + i] + rest;
    }
}

static c10l_status differentiate_tiles(void *context, int64_t begin, int64_t end) {
    const column_job *job = context;
    for (int64_t index = begin; index < end; index++) {
        const c10i_column_tile t = c10i_tile_of(&job->tiling, index);
        const int64_t first_term = start_of_terms(job, t.sample) + t.column;
        for (int64_t at = t.at; at < t.end; at += job->tiling.width) {
            if (job->terms->dtype == C10L_FLOAT64)
                differentiate_line_f64(job, at, c10i_min(t.width, t.end - at), first_term);
            else
                differentiate_line_f32(job, at, c10i_min(t.width, t.end - at), first_term);
        }
    }
    return C10L_OK;
}

static c10l_status run_loops(column_job *job) {
    enum { JOIN_COST = 16 /* of adding one column's sums, counted in elements */ };
    const c10i_channel_norm *norm = job->norm;
    const c10i_tiling *tiling = &job->tiling;
    const int64_t joins = tiling->width / norm->groups * tiling->bands;
    if (job->sums != C10L_NONE) {
        write_centers(job);
        C10I_TRY(c10l_parallel_for(0, tiling->count, tiling->grain, sum_tiles, job));
    }
    C10I_TRY(c10l_parallel_for(0, norm->samples * norm->groups, C10I_NORM_GRAIN / JOIN_COST / joins,
                               write_group_terms, job));
    return norm->output
               ? c10l_parallel_for(0, tiling->count, tiling->grain, differentiate_tiles, job)
               : C10L_OK;
}

c10l_status c10i_differentiate_columns(const c10i_channel_backward *backward) {
    const c10i_channel_norm *norm = &backward->norm;
    const c10i_tiling tiling = c10i_tiling_of(norm);
    const int64_t term_sizes[] = {norm->samples, TERM_COUNT, tiling.width};
    const int64_t sum_sizes[] = {norm->samples, tiling.bands, SUM_COUNT, tiling.width};
    const c10l_dtype dtype = norm->rstd->dtype;
    C10I_STAGING(staging);
    column_job job = {
        .backward = backward,
        .norm = norm,
        .tiling = tiling,
        .terms = c10i_stage_scratch(&staging, term_sizes, 3, dtype),
        .sums = backward->sums ? c10i_stage_scratch(&staging, sum_sizes, 4, dtype) : C10L_NONE,
    };
    C10I_TRY(staging.status);
    return run_loops(&job);
}
