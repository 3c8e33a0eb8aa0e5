/* The kernels of im2col and col2im. A row of the matrix holds what one tap reads from one plane: a
 * rectangle of the plane's elements, a stride apart, with padding around it. */
#include "ops/nn/conv/patches.h"

#include "cpu/driver/block.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu_kernels.h"

enum {
    DTYPES = C10I_CPU_BOOL | C10I_CPU_FLOATS | C10I_CPU_COMPLEX,
    MULTIPLY_ADDS_PER_MOVE = 8, /* the cost of one element of the matrix */
};

typedef struct patches_job {
    const c10l_tensor *images; /* both are contiguous */
    const c10l_tensor *matrix;
    c10i_window window;
    int64_t band_height; /* for col2im */
} patches_job;

/* The outputs for which a tap reads the input, and not its padding. */
static c10i_span outputs_inside(const c10i_axis *axis, int64_t tap) {
    return c10i_steps_inside(axis, c10i_tap_position(axis, 0, tap), axis->stride, axis->outputs);
}

/* A task is one row of taps, over one plane. */
static void copy_taps(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const patches_job *job = context;
    const c10i_axis *down = &job->window.down;
    const c10i_axis *across = &job->window.across;
    const int64_t size = c10i_item_size(job->images->dtype);
    const int64_t outputs = c10i_outputs_per_plane(&job->window);
    const c10i_span rows = outputs_inside(down, task % down->kernel);
    const int64_t height = rows.end - rows.begin;
    const int64_t top =
        task / down->kernel * down->size + c10i_tap_position(down, rows.begin, task % down->kernel);
    for (int64_t tap = 0; tap < across->kernel; tap++) {
        char *to = c10i_element_at(job->matrix, (task * across->kernel + tap) * outputs);
        const c10i_span columns = outputs_inside(across, tap);
        const int64_t width = columns.end - columns.begin;
        if (height * width < outputs)
            memset(to, 0, (size_t)(outputs * size));
        if (height * width == 0)
            continue;
        char *from = c10i_element_at(
            job->images, top * across->size + c10i_tap_position(across, columns.begin, tap));
        to += (rows.begin * across->outputs + columns.begin) * size;
        c10i_copy_block(
            (c10i_block){to, size, across->outputs * size},
            (c10i_block){from, across->stride * size, down->stride * across->size * size}, width,
            height, size);
    }
}

c10l_status c10i_cpu_im2col(const c10l_plan *plan, const c10l_im2col_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(DTYPES, args->self));
    C10I_STAGING(staging);
    patches_job job = {c10i_stage_contiguous(&staging, args->self), plan->outputs[0]};
    C10I_TRY(staging.status);
    C10I_TRY(c10i_im2col_window(&job.window, args));
    const int64_t planes = job.images->numel / c10i_inputs_per_plane(&job.window);
    const c10i_tasks tasks = {copy_taps, &job, planes * job.window.down.kernel, 0};
    return c10i_run_tasks(&tasks,
                          c10i_threads_for((double)job.matrix->numel * MULTIPLY_ADDS_PER_MOVE));
}

/* Adds `count` adjacent terms to sums that are `step` apart. */
static void add_floats(float *restrict sums, int64_t step, const float *restrict terms,
                       int64_t count) {
    if (step == 1) {
        for (int64_t i = 0; i < count; i += VEC_LANES) {
            const vec_f32 sum = vec_add(c10i_load_up_to(sums + i, count - i),
                                        c10i_load_up_to(terms + i, count - i));
            c10i_store_up_to(sums + i, sum, count - i);
        }
        return;
    }
    for (int64_t i = 0; i < count; i++)
        sums[i * step] += terms[i];
}

/* The same for terms of `parts` doubles, which is two for complex numbers. */
static void add_doubles(double *sums, int64_t step, const double *terms, int64_t count,
                        int64_t parts) {
    for (int64_t part = 0; part < parts; part++) {
        for (int64_t i = 0; i < count; i++)
            sums[i * step * parts + part] += terms[i * parts + part];
    }
}

static void add_run(void *sums, int64_t step, const void *terms, int64_t count, c10l_dtype dtype) {
    if (dtype == C10L_FLOAT32)
        add_floats(sums, step, terms, count);
    else
        add_doubles(sums, step, terms, count, dtype == C10L_COMPLEX128 ? 2 : 1);
}

/* A task is a band of one plane's rows. Each element gets its terms in the order of the taps. */
static void sum_band(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const patches_job *job = context;
    const c10i_axis *across = &job->window.across;
    const c10l_dtype dtype = job->images->dtype;
    const int64_t size = c10i_item_size(dtype);
    const int64_t height = job->window.down.size;
    const int64_t bands = c10i_ceil_div(height, job->band_height);
    const int64_t plane = task / bands;
    const int64_t top = task % bands * job->band_height;

    /* To the band, the rest of the plane is padding. */
    c10i_axis down = job->window.down;
    down.size = c10i_min(job->band_height, height - top);
    down.padding += top;
    char *band = c10i_element_at(job->images, (plane * height + top) * across->size);
    memset(band, 0, (size_t)(down.size * across->size * size));
    for (int64_t i = 0; i < down.kernel; i++) {
        const c10i_span rows = outputs_inside(&down, i);
        for (int64_t j = 0; j < across->kernel && rows.begin < rows.end; j++) {
            const c10i_span columns = outputs_inside(across, j);
            const int64_t tap = (plane * down.kernel + i) * across->kernel + j;
            const int64_t left = c10i_tap_position(across, columns.begin, j);
            for (int64_t row = rows.begin; row < rows.end && columns.begin < columns.end; row++) {
                const int64_t term = (tap * down.outputs + row) * across->outputs + columns.begin;
                add_run(band + (c10i_tap_position(&down, row, i) * across->size + left) * size,
                        across->stride, job->matrix->data + term * size,
                        columns.end - columns.begin, dtype);
            }
        }
    }
}

/* At most how many windows along an axis cover one element. */
static int64_t overlap_along(const c10i_axis *axis) {
    return c10i_min(c10i_reach(axis) / axis->stride + 1, c10i_min(axis->kernel, axis->outputs));
}

static c10l_dtype sum_dtype_of(c10l_dtype dtype, const c10i_window *window) {
    if (c10i_is_among(dtype, C10I_CPU_COMPLEX))
        return C10L_COMPLEX128;
    const int64_t terms = overlap_along(&window->down) * overlap_along(&window->across);
    return dtype == C10L_FLOAT64 || terms > C10I_LONGEST_CHAIN ? C10L_FLOAT64 : C10L_FLOAT32;
}

c10l_status c10i_cpu_col2im(const c10l_plan *plan, const c10l_col2im_args *args) {
    enum { BAND_ELEMENTS = 4 << 10 }; /* its sums stay in the first-level cache for all taps */
    C10I_TRY(C10I_CHECK_DTYPES(DTYPES, args->self));
    patches_job job = {0};
    C10I_TRY(c10i_col2im_window(&job.window, args));
    const c10l_dtype dtype = sum_dtype_of(plan->dtype, &job.window);
    C10I_STAGING(staging);
    job.matrix = c10i_stage_input(&staging, args->self, dtype);
    job.images = c10i_stage_output(&staging, plan->outputs[0], dtype);
    C10I_TRY(staging.status);
    job.band_height = c10i_ceil_div(BAND_ELEMENTS, job.window.across.size);
    const int64_t planes = job.images->numel / c10i_inputs_per_plane(&job.window);
    const c10i_tasks tasks = {sum_band, &job,
                              planes * c10i_ceil_div(job.window.down.size, job.band_height), 0};
    const double moves = (double)job.matrix->numel + (double)job.images->numel;
    C10I_TRY(c10i_run_tasks(&tasks, c10i_threads_for(moves * MULTIPLY_ADDS_PER_MOVE)));
    return c10i_write_back(&staging);
}
