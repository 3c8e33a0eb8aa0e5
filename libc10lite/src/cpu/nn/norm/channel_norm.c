/* group_norm and batch_norm. Where a channel's elements lie in long runs, one thread measures a
 * group and then scales it while it is in the cache. */
#include "cpu/nn/norm/channel_norm.h"

#include "cpu/driver/dtypes.h"
#include "cpu_kernels.h"

C10I_INLINE void scale_run_f32(const c10i_channel_norm *norm, int64_t at,
                               c10i_channel_affine affine) {
    const vec_f32 center = vec_splat((float)affine.center);
    const vec_f32 scale = vec_splat((float)affine.scale);
    const vec_f32 offset = vec_splat((float)affine.offset);
    float stage[C10I_STAGE_FLOATS];
    for (const int64_t end = at + norm->inner; at < end; at += C10I_STAGE_FLOATS) {
        const int64_t count = c10i_min(C10I_STAGE_FLOATS, end - at);
        const float *in = c10i_read_floats(norm->input, at, count, stage);
        float *out = c10i_room_for_floats(norm->output, at, stage);
        for (int64_t i = 0; i < count; i += VEC_LANES) {
            const vec_f32 deviation = vec_sub(c10i_load_up_to(in + i, count - i), center);
            c10i_store_up_to(out + i, vec_fma(deviation, scale, offset), count - i);
        }
        c10i_write_floats(norm->output, at, count, out);
    }
}

static void scale_run_f64(const c10i_channel_norm *norm, int64_t at, c10i_channel_affine affine) {
    const double *in = (const double *)norm->input->data + at;
    double *out = (double *)norm->output->data + at;
    const int64_t count = norm->inner;
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        out[i] = (in[i] - affine.center) * affine.scale + affine.offset;
}

C10I_INLINE void scale_run(const c10i_channel_norm *norm, int64_t at, c10i_channel_affine affine) {
    if (norm->input->dtype == C10L_FLOAT64)
        scale_run_f64(norm, at, affine);
    else
        scale_run_f32(norm, at, affine);
}

static c10i_moments measure_group(const c10i_channel_norm *norm, int64_t sample, int64_t first) {
    const int64_t length = norm->group_channels * norm->inner;
    c10i_moments total = {0};
    for (int64_t row = 0; row < norm->rows; row++) {
        const int64_t at = c10i_start_of_run(norm, sample, row, first);
        total = c10i_join_moments(total, c10i_moments_of_run(norm->input, at, length, true));
    }
    return total;
}

static c10l_status normalize_groups(void *context, int64_t begin, int64_t end) {
    const c10i_channel_norm *norm = context;
    for (int64_t index = begin; index < end; index++) {
        const int64_t sample = index / norm->groups;
        const int64_t first = index % norm->groups * norm->group_channels;
        const c10i_statistics statistics =
            c10i_measured_statistics(norm, index, measure_group(norm, sample, first));
        for (int64_t channel = first; channel < first + norm->group_channels; channel++) {
            const c10i_channel_affine affine = c10i_affine_of(norm, channel, statistics);
            for (int64_t row = 0; row < norm->rows; row++)
                scale_run(norm, c10i_start_of_run(norm, sample, row, channel), affine);
        }
    }
    return C10L_OK;
}

/* With nothing to measure, the runs are taken in the order of memory. */
static c10l_status scale_runs(void *context, int64_t begin, int64_t end) {
    const c10i_channel_norm *norm = context;
    for (int64_t index = begin, channel = begin % norm->channels; index < end; index++) {
        scale_run(norm, index * norm->inner,
                  c10i_affine_of(norm, channel, c10i_given_statistics(norm, channel)));
        channel = channel + 1 < norm->channels ? channel + 1 : 0;
    }
    return C10L_OK;
}

static c10l_status run(c10i_channel_norm *norm) {
    const c10l_tensor *output = norm->output;
    if (output->numel == 0) {
        for (int64_t index = 0; norm->measures && index < norm->mean->numel; index++)
            c10i_measured_statistics(norm, index, (c10i_moments){0});
        return C10L_OK;
    }
    c10i_find_geometry(norm, output);
    C10I_TRY(c10i_stage_in_output(&norm->input, norm->output));
    if (c10i_goes_by_columns(norm))
        return c10i_normalize_columns(norm);
    const int64_t count =
        norm->measures ? norm->samples * norm->groups : norm->rows * norm->channels;
    return c10l_parallel_for(0, count, C10I_NORM_GRAIN / (output->numel / count),
                             norm->measures ? normalize_groups : scale_runs, norm);
}

c10l_status c10i_cpu_native_group_norm(const c10l_plan *plan,
                                       const c10l_native_group_norm_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->input, args->weight, args->bias));
    return run(&(c10i_channel_norm){
        .input = args->input,
        .output = plan->outputs[0],
        .samples = args->input->sizes[0],
        .groups = args->num_groups,
        .measures = true,
        .eps = args->eps,
        .weight = args->weight,
        .bias = args->bias,
        .mean = plan->outputs[1],
        .rstd = plan->outputs[2],
    });
}

c10l_status c10i_cpu_native_batch_norm(const c10l_plan *plan,
                                       const c10l_native_batch_norm_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->input, args->weight, args->bias,
                               args->running_mean, args->running_var));
    c10i_channel_norm norm = {
        .input = args->input,
        .output = plan->outputs[0],
        .samples = 1,
        .groups = args->input->sizes[1],
        .measures = args->training,
        .eps = args->eps,
        .weight = args->weight,
        .bias = args->bias,
        .mean = plan->outputs[1],
        .rstd = plan->outputs[2],
        .variance = plan->outputs[3],
    };
    for (int64_t channel = 0; !args->training && channel < norm.groups; channel++) {
        const double variance = c10i_read_item_or(args->running_var, channel, 1);
        c10i_write_real(norm.mean, channel, c10i_read_item_or(args->running_mean, channel, 0));
        c10i_write_real(norm.rstd, channel, 1 / sqrt(variance + args->eps));
        c10i_write_real(norm.variance, channel, variance);
    }
    return run(&norm);
}
