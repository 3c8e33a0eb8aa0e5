/* The gradients of group_norm and batch_norm. Where a channel's elements lie in long runs, one
 * thread sums over a group and then differentiates it while it is in the cache. */
#include "cpu/nn/norm/channel_norm_backward.h"

#include "cpu/driver/staging.h"
#include "cpu_kernels.h"
#include "ops/nn/norm/channel_norm.h"

c10i_channel_terms c10i_terms_of_group(const c10i_channel_backward *job, int64_t index) {
    const c10i_channel_norm *norm = &job->norm;
    const double center = c10i_read_real(norm->mean, index);
    const double rstd = c10i_read_real(norm->rstd, index);
    if (!job->sums)
        return (c10i_channel_terms){.scale = rstd};
    c10i_gradient_sums *sums = job->sums + index * norm->group_channels;
    const int64_t first = index % norm->groups * norm->group_channels;
    const double per_element = 1 / (double)(norm->rows * norm->group_channels * norm->inner);
    double shift = 0;
    for (int64_t i = 0; norm->measures && i < norm->group_channels; i++)
        shift += sums[i].deviations * per_element;
    double level = 0;
    double along_standard = 0;
    for (int64_t i = 0; i < norm->group_channels; i++) {
        const double share = c10i_read_item_or(norm->weight, first + i, 1) * per_element;
        sums[i].products = (sums[i].products - shift * sums[i].grads) * rstd;
        level += sums[i].grads * share;
        along_standard += sums[i].products * share;
    }
    const double slope = -along_standard * rstd * rstd;
    return (c10i_channel_terms){center, rstd, slope, -level * rstd - shift * slope};
}

C10I_INLINE void differentiate_run_f32(const c10i_channel_backward *job, int64_t at,
                                       c10i_channel_terms terms) {
    const c10i_channel_norm *norm = &job->norm;
    const float center = (float)terms.center;
    const float scale = (float)terms.scale;
    const float slope = (float)terms.slope;
    const float offset = (float)terms.offset;
    const bool measures = norm->measures;
    float stages[2][C10I_STAGE_FLOATS];
    for (const int64_t end = at + norm->inner; at < end; at += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, end - at);
        const float *grad = c10i_read_floats(job->grad, at, count, stages[0]);
        const float *in = measures ? c10i_read_floats(norm->input, at, count, stages[1]) : NULL;
        float *out = c10i_room_for_floats(norm->output, at, stages[0]);
        C10I_INDEPENDENT
        for (int64_t i = 0; i < count; i++)
            out[i] = grad[i] * scale + (measures ? (in[i] - center) * slope + offset : 0);
        c10i_write_floats(norm->output, at, count, out);
    }
}

static void differentiate_run_f64(const c10i_channel_backward *job, int64_t at,
                                  c10i_channel_terms terms) {
    const double *grad = (const double *)job->grad->data + at;
    const double *in = job->norm.measures ? (const double *)job->norm.input->data + at : NULL;
    double *out = (double *)job->norm.output->data + at;
    const int64_t count = job->norm.inner;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++) {
        const double rest = in ? (in[i] - terms.center) * terms.slope + terms.offset : 0;
        out[i] = grad[i] * terms.scale + rest;
    }
}

C10I_INLINE c10i_gradient_sums sum_channel(const c10i_channel_backward *job, int64_t sample,
                                           int64_t channel, double mean) {
    const c10i_channel_norm *norm = &job->norm;
    c10i_gradient_sums total = {0};
    for (int64_t row = 0; row < norm->rows; row++) {
        const int64_t at = c10i_start_of_run(norm, sample, row, channel);
        c10i_add_sums(
            &total, c10i_gradient_sums_of_run(job->grad, norm->input, at, norm->inner, NULL, mean));
    }
    return total;
}

static void differentiate_channel(const c10i_channel_backward *job, int64_t sample, int64_t channel,
                                  c10i_channel_terms terms) {
    for (int64_t row = 0; row < job->norm.rows; row++) {
        const int64_t at = c10i_start_of_run(&job->norm, sample, row, channel);
        if (job->grad->dtype == C10L_FLOAT64)
            differentiate_run_f64(job, at, terms);
        else
            differentiate_run_f32(job, at, terms);
    }
}

static c10l_status differentiate_groups(void *context, int64_t begin, int64_t end) {
    const c10i_channel_backward *job = context;
    const c10i_channel_norm *norm = &job->norm;
    for (int64_t index = begin; index < end; index++) {
        const int64_t sample = index / norm->groups;
        const int64_t first = index % norm->groups * norm->group_channels;
        const int64_t last = first + norm->group_channels;
        for (int64_t channel = first; job->sums && channel < last; channel++)
            job->sums[sample * norm->channels + channel] =
                sum_channel(job, sample, channel, c10i_read_real(norm->mean, index));
        const c10i_channel_terms group = c10i_terms_of_group(job, index);
        for (int64_t channel = first; norm->output && channel < last; channel++)
            differentiate_channel(job, sample, channel,
                                  c10i_terms_of_channel(norm, channel, group));
    }
    return C10L_OK;
}

static void join_samples(const c10i_channel_backward *job, const c10l_plan *plan) {
    const int64_t channels = job->norm.channels;
    for (int64_t sample = 1; sample < job->norm.samples; sample++) {
        for (int64_t channel = 0; channel < channels; channel++)
            c10i_add_sums(&job->sums[channel], job->sums[sample * channels + channel]);
    }
    for (int64_t channel = 0; channel < channels; channel++) {
        c10i_write_real(plan->outputs[1], channel, job->sums[channel].products);
        c10i_write_real(plan->outputs[2], channel, job->sums[channel].grads);
    }
}

static c10l_status differentiate(c10i_channel_backward *job) {
    c10i_channel_norm *norm = &job->norm;
    c10i_find_geometry(norm, norm->input);
    if (c10i_goes_by_columns(norm))
        return c10i_differentiate_columns(job);
    const int64_t count = norm->samples * norm->groups;
    return c10l_parallel_for(0, count, C10I_NORM_GRAIN / (norm->input->numel / count),
                             differentiate_groups, job);
}

/* `norm` has `samples`, `groups`, `measures` and `weight`. */
static c10l_status run(const c10l_plan *plan, c10i_channel_norm norm, c10l_tensor *grad,
                       c10l_tensor *input, c10l_tensor *mean, c10l_tensor *rstd) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, grad, input, norm.weight));
    if (input->numel == 0) {
        C10I_TRY(c10i_fill(plan->outputs[1], C10L_INT(0)));
        return c10i_fill(plan->outputs[2], C10L_INT(0));
    }
    const bool for_parameters = plan->outputs[1]->numel > 0;
    const int8_t *order = c10i_channels_last_order(input);
    const int64_t sum_sizes[] = {norm.samples, input->sizes[1], sizeof(c10i_gradient_sums)};
    C10I_STAGING(staging);
    norm.input = c10i_stage_in_order(&staging, input, order);
    norm.output = plan->outputs[0]->numel > 0 ? plan->outputs[0] : NULL;
    norm.mean = c10i_stage_contiguous(&staging, mean);
    norm.rstd = c10i_stage_contiguous(&staging, rstd);
    c10i_channel_backward job = {.norm = norm, .grad = c10i_stage_in_order(&staging, grad, order)};
    const c10l_tensor *sums = for_parameters || norm.measures
                                  ? c10i_stage_scratch(&staging, sum_sizes, 3, C10L_UINT8)
                                  : NULL;
    C10I_TRY(staging.status);
    job.sums = sums ? (c10i_gradient_sums *)sums->data : NULL;
    C10I_TRY(differentiate(&job));
    if (for_parameters)
        join_samples(&job, plan);
    return C10L_OK;
}

c10l_status c10i_cpu_native_group_norm_backward(const c10l_plan *plan,
                                                const c10l_native_group_norm_backward_args *args) {
    const c10i_channel_norm norm = {
        .samples = args->input->sizes[0],
        .groups = args->num_groups,
        .measures = true,
        .weight = args->weight,
    };
    return run(plan, norm, args->grad, args->input, args->mean, args->rstd);
}

c10l_status c10i_cpu_native_batch_norm_backward(const c10l_plan *plan,
                                                const c10l_native_batch_norm_backward_args *args) {
    const c10i_channel_norm norm = {
        .samples = 1,
        .groups = args->rstd->numel,
        .measures = args->training,
        .weight = args->weight,
    };
    return run(plan, norm, args->grad, args->input, args->mean, args->rstd);
}
