/* Sampling at a grid, and its gradients. Half types are computed in float32. */
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu_kernels.h"
#include "tensor/shape.h"

#include <c10lite/vec.h>
#include <math.h>

typedef float real;

static inline float multiply_add(float a, float b, float c) {
    return fmaf(a, b, c);
}

/* A negative offset reads nothing, and gives 0. */
VEC_INLINE reg_f32 reg_gather(const float *plane, const int32_t *offsets) {
#if defined(C10L_VEC_PORTABLE) || defined(__aarch64__)
    float values[REG_LANES];
    for (int i = 0; i < REG_LANES; i++)
        values[i] = offsets[i] < 0 ? 0 : plane[offsets[i]];
    return reg_load(values);
#elif defined(__AVX512F__)
    const __m512i at = _mm512_loadu_si512(offsets);
    const __mmask16 inside = _mm512_cmpgt_epi32_mask(at, _mm512_set1_epi32(-1));
    return _mm512_mask_i32gather_ps(reg_splat(0), inside, at, plane, sizeof(float));
#else
    const __m256i at = _mm256_loadu_si256((const __m256i_u *)offsets);
    const __m256 inside = (__m256)_mm256_cmpgt_epi32(at, _mm256_set1_epi32(-1));
    return _mm256_mask_i32gather_ps(reg_splat(0), plane, at, inside, sizeof(float));
#endif
}

VEC_INLINE void add_gathered(float *sums, const float *factors, const float *plane,
                             const int32_t *offsets) {
    VEC_UNROLL
    for (int i = 0; i < VEC_LANES; i += REG_LANES) {
        const reg_f32 values = reg_gather(plane, offsets + i);
        reg_store(sums + i, reg_fma(reg_load(factors + i), values, reg_load(sums + i)));
    }
}

#include "cpu/nn/resample/grid_sample_loops.h"

static c10l_status describe(c10i_grid_job *job, c10i_grid_step step,
                            const c10l_grid_gather_args *args) {
    const c10l_tensor *image = args->input;
    const int axes = (int)args->orders.count;
    *job = (c10i_grid_job){
        .step = step,
        .interpolation_mode = args->interpolation_mode,
        .padding_mode = args->padding_mode,
        .align_corners = args->align_corners,
        .axes = axes,
        .channels = image->sizes[1],
        .area = c10i_product(image->sizes + 2, axes),
        .points = c10i_product(args->grid->sizes + 1, axes),
    };
    if (job->area > INT32_MAX)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                         "a channel must have fewer than 2^31 elements, but the input has shape %s",
                         c10i_format_shape(image).chars);
    for (int axis = 0; axis < axes; axis++) {
        job->sizes[axis] = (int32_t)image->sizes[image->ndim - 1 - axis];
        job->orders[axis] = args->orders.items[axis];
    }
    return C10L_OK;
}

static const void *data_of(const c10l_tensor *tensor) {
    return tensor == C10L_NONE ? NULL : tensor->data;
}

/* For a scatter, the input in `args` is the result. */
static c10l_status run(c10i_grid_step step, const c10l_grid_gather_args *args, c10l_tensor *samples,
                       c10l_tensor *result) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, result));
    c10i_grid_job job;
    C10I_TRY(describe(&job, step, args));
    const bool scatters = step == C10I_GRID_SCATTER;
    const c10l_dtype dtype = c10i_loop_dtype(result->dtype);
    C10I_STAGING(staging);
    const c10l_tensor *grid = c10i_stage_input(&staging, args->grid, dtype);
    const c10l_tensor *image =
        scatters ? C10L_NONE : c10i_stage_input(&staging, args->input, dtype);
    samples = c10i_stage_input(&staging, samples, dtype);
    result = c10i_stage_output(&staging, result, scatters ? C10L_FLOAT64 : dtype);
    C10I_TRY(staging.status);
    job.grid = grid->data;
    job.image = data_of(image);
    job.samples = data_of(samples);
    job.result = result->data;

    /* A sample of a channel takes about as long as 32 multiply-adds, and locating it twice that. */
    const int64_t images = grid->sizes[0];
    const int64_t threads =
        c10i_threads_for(32 * (double)(images * job.points) * (double)(job.channels + 2));
    /* Each group of channels locates all points again, so there are no more than threads need. */
    job.tasks_per_image = scatters ? c10i_min(job.channels, c10i_ceil_div(threads, images))
                                   : c10i_ceil_div(job.points, C10I_GRID_BLOCK);
    const c10i_tasks tasks = {dtype == C10L_FLOAT64 ? c10i_run_float64_grid_task : run_grid_task,
                              &job, images * job.tasks_per_image};
    C10I_TRY(c10i_run_tasks(&tasks, threads));
    return c10i_write_back(&staging);
}

c10l_status c10i_cpu_grid_gather(const c10l_plan *plan, const c10l_grid_gather_args *args) {
    return run(C10I_GRID_GATHER, args, C10L_NONE, plan->outputs[0]);
}

c10l_status c10i_cpu_grid_scatter(const c10l_plan *plan, const c10l_grid_scatter_args *args) {
    const c10l_grid_gather_args forward = {plan->outputs[0],         args->grid,
                                           args->interpolation_mode, args->padding_mode,
                                           args->align_corners,      args->orders};
    return run(C10I_GRID_SCATTER, &forward, args->values, plan->outputs[0]);
}

c10l_status c10i_cpu_grid_gather_backward(const c10l_plan *plan,
                                          const c10l_grid_gather_backward_args *args) {
    const c10l_grid_gather_args forward = {
        args->input,        args->grid,          args->interpolation_mode,
        args->padding_mode, args->align_corners, args->orders};
    return run(C10I_GRID_BACKWARD, &forward, args->grad, plan->outputs[0]);
}
