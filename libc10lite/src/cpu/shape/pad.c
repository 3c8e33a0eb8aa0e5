/* Padding with a tensor's own elements, and its gradient. Both go through the padded tensor row by
 * row. The middle of a row is one run of the input, and its two ends go place by place. */
#include "ops/shape/pad.h"

#include "cpu/driver/cast.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/walk.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>

typedef struct pad_job {
    c10i_border border;
    const c10l_tensor *plain; /* both are contiguous */
    const c10l_tensor *padded;
    int64_t place_bytes; /* of all channels at one position */
} pad_job;

/* The position in the input that a position in the result is a copy of. */
C10I_INLINE int64_t source_of(const c10i_pad_axis *axis, c10i_pad_mode mode, int64_t position) {
    const int64_t at = position - axis->before;
    const int64_t edge = c10i_min(c10i_max(at, axis->first), axis->last);
    if (at == edge || mode == C10I_REPLICATE)
        return edge;
    if (mode == C10I_REFLECT)
        return edge + (edge - at);
    const int64_t period = axis->last - axis->first + 1;
    return at < edge ? axis->last - (edge - at - 1) % period
                     : axis->first + (at - edge - 1) % period;
}

/* Sets the bytes of `plain` and `padded`, or adds to them, in either direction. */
typedef void (*run_fn)(char *restrict plain, char *restrict padded, int64_t bytes);

C10I_INLINE void copy_to_padded(char *restrict plain, char *restrict padded, int64_t bytes) {
    memcpy(padded, plain, (size_t)bytes);
}

C10I_INLINE void add_floats(char *restrict plain, char *restrict padded, int64_t bytes) {
    const int64_t count = bytes / (int64_t)sizeof(float);
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((float *)plain)[i] += ((const float *)padded)[i];
}

C10I_INLINE void add_doubles(char *restrict plain, char *restrict padded, int64_t bytes) {
    const int64_t count = bytes / (int64_t)sizeof(double);
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        ((double *)plain)[i] += ((const double *)padded)[i];
}

/* Visits a range of the padded tensor's places in order. `run` is a constant, and for the usual
 * sizes so is `place_bytes`, which makes a place one move. */
C10I_INLINE void visit_places(const pad_job *job, int64_t begin, int64_t end, run_fn run,
                              int64_t place_bytes) {
    const c10i_pad_mode mode = job->border.mode;
    const c10i_pad_axis across = job->border.axes[0];
    const c10i_pad_axis down = job->border.axes[1];
    const c10i_pad_axis deep = job->border.axes[2];
    const int64_t width = across.padded_size;
    const int64_t middle_start = across.before + across.first;
    const int64_t middle_end = across.before + across.last + 1;
    int64_t y = begin / width % down.padded_size;
    int64_t z = begin / width / down.padded_size % deep.padded_size;
    int64_t plane = begin / width / down.padded_size / deep.padded_size;
    int64_t slab = plane * deep.size + source_of(&deep, mode, z);
    for (int64_t row_start = begin - begin % width; row_start < end; row_start += width) {
        const int64_t row = slab * down.size + source_of(&down, mode, y);
        char *plain = job->plain->data + row * across.size * place_bytes;
        char *padded = job->padded->data + row_start * place_bytes;
        const int64_t stop = c10i_min(end - row_start, width);
        int64_t x = c10i_max(begin - row_start, 0);
        for (; x < c10i_min(middle_start, stop); x++)
            run(plain + source_of(&across, mode, x) * place_bytes, padded + x * place_bytes,
                place_bytes);
        const int64_t count = c10i_min(middle_end, stop) - x;
        if (count > 0) {
            run(plain + (x - across.before) * place_bytes, padded + x * place_bytes,
                count * place_bytes);
            x += count;
        }
        for (; x < stop; x++)
            run(plain + source_of(&across, mode, x) * place_bytes, padded + x * place_bytes,
                place_bytes);
        if (++y == down.padded_size) {
            y = 0;
            z = z + 1 < deep.padded_size ? z + 1 : 0;
            plane += z == 0;
            slab = plane * deep.size + source_of(&deep, mode, z);
        }
    }
}

static c10l_status copy_places(void *context, int64_t begin, int64_t end) {
    const pad_job *job = context;
    if (job->place_bytes == 4)
        visit_places(job, begin, end, copy_to_padded, 4);
    else if (job->place_bytes == 2)
        visit_places(job, begin, end, copy_to_padded, 2);
    else
        visit_places(job, begin, end, copy_to_padded, job->place_bytes);
    return C10L_OK;
}

/* One thread has all terms of a plane, and adds them in order. It clears the plane just before. */
static c10l_status sum_planes(void *context, int64_t begin, int64_t end) {
    const pad_job *job = context;
    const c10l_tensor *sums = job->plain;
    const int64_t plane_bytes = sums->numel / job->border.planes * c10i_item_size(sums->dtype);
    const int64_t places = job->padded->numel / job->border.planes / job->border.channels;
    for (int64_t plane = begin; plane < end; plane++) {
        const int64_t first = plane * places;
        memset(sums->data + plane * plane_bytes, 0, (size_t)plane_bytes);
        if (sums->dtype == C10L_FLOAT64)
            visit_places(job, first, first + places, add_doubles, job->place_bytes);
        else if (job->place_bytes == sizeof(float))
            visit_places(job, first, first + places, add_floats, sizeof(float));
        else
            visit_places(job, first, first + places, add_floats, job->place_bytes);
    }
    return C10L_OK;
}

c10l_status c10i_cpu_pad_from_inside(const c10l_plan *plan, const c10l_pad_from_inside_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->self));
    const c10l_ints sizes = {args->self->sizes, args->self->ndim};
    pad_job job;
    C10I_TRY(c10i_describe_border(&job.border, sizes, args->pad, args->mode));
    C10I_STAGING(staging);
    job.plain = c10i_stage_contiguous(&staging, args->self);
    job.padded = plan->outputs[0];
    C10I_TRY(staging.status);
    job.place_bytes = job.border.channels * c10i_item_size(job.plain->dtype);
    return c10l_parallel_for(0, job.padded->numel / job.border.channels,
                             c10i_ceil_div(C10I_COPY_GRAIN, job.place_bytes), copy_places, &job);
}

/* A corner of a wide replicated border has more terms than float32 can sum accurately. */
static bool has_long_sums(const c10i_border *border) {
    int64_t terms = 1;
    for (int k = 0; border->mode == C10I_REPLICATE && k < C10I_PAD_AXES; k++) {
        const c10i_pad_axis *axis = &border->axes[k];
        const int64_t after = axis->padded_size - axis->before - axis->size;
        terms *= 1 + c10i_max(c10i_max(axis->before, after), 0);
    }
    return terms > C10I_LONGEST_CHAIN;
}

c10l_status c10i_cpu_pad_from_inside_backward(const c10l_plan *plan,
                                              const c10l_pad_from_inside_backward_args *args) {
    c10l_tensor *result = plan->outputs[0];
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, result));
    if (args->grad_output->numel == 0)
        return c10i_fill(result, C10L_INT(0));
    pad_job job;
    C10I_TRY(c10i_describe_border(&job.border, args->size, args->pad, args->mode));
    const c10l_dtype dtype =
        has_long_sums(&job.border) ? C10L_FLOAT64 : c10i_loop_dtype(result->dtype);
    C10I_STAGING(staging);
    job.plain = c10i_stage_output(&staging, result, dtype);
    job.padded = c10i_stage_input(&staging, args->grad_output, dtype);
    C10I_TRY(staging.status);
    job.place_bytes = job.border.channels * c10i_item_size(job.plain->dtype);
    const int64_t plane_bytes = job.padded->numel / job.border.planes * c10i_item_size(dtype);
    C10I_TRY(c10l_parallel_for(0, job.border.planes, c10i_ceil_div(C10I_COPY_GRAIN, plane_bytes),
                               sum_planes, &job));
    return c10i_write_back(&staging);
}
