/* Separable resampling. Its one loop is a weighted sum of whole rows, which vectorizes at any scale
 * and with any filter. Down an image it applies as it is, and so it does across one with many
 * channels innermost. Otherwise 16 rows are transposed, so that each has a lane. */
#include "cpu/driver/block.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/resample/signals.h"
#include "cpu_kernels.h"

/* Each of these sums `lanes` columns, at most 16, of `count` rows that are `width` apart. */

VEC_INLINE void sum_floats(float *to, const float *from, const float *weights, int64_t count,
                           int64_t width, int64_t lanes) {
    vec_f32 sum = count ? vec_mul(vec_splat(weights[0]), c10i_load_up_to(from, lanes)) : vec_zero();
    for (int64_t i = 1; i < count; i++)
        sum = vec_fma(vec_splat(weights[i]), c10i_load_up_to(from + i * width, lanes), sum);
    c10i_store_up_to(to, sum, lanes);
}

/* For one column, with the bits that sum_floats would give. */
static float sum_column(const float *from, const float *weights, int64_t count) {
    float sum = count ? weights[0] * from[0] : 0;
    for (int64_t i = 1; i < count; i++)
        sum = fmaf(weights[i], from[i], sum);
    return sum;
}

/* For sums that are too long for float32. */
static void sum_floats_widely(float *to, const float *from, const float *weights, int64_t count,
                              int64_t width, int64_t lanes) {
    double sums[VEC_LANES] = {0};
    for (int64_t i = 0; i < count; i++) {
        for (int64_t lane = 0; lane < lanes; lane++)
            sums[lane] += (double)weights[i] * from[i * width + lane];
    }
    for (int64_t lane = 0; lane < lanes; lane++)
        to[lane] = (float)sums[lane];
}

/* Rounds a sum in fixed point, and saturates it. Sums are unsigned, so any weights are harmless. */
static inline int32_t to_byte(uint32_t sum, int fraction_bits) {
    const int32_t value = (int32_t)(sum + (1U << fraction_bits >> 1)) >> fraction_bits;
    return value < 0 ? 0 : value > UINT8_MAX ? UINT8_MAX : value;
}

C10I_INLINE void sum_integers(int32_t *restrict to, const uint32_t *from, const uint32_t *weights,
                              int64_t count, int64_t width, int64_t lanes, int fraction_bits) {
    uint32_t sums[VEC_LANES] = {0};
    for (int64_t i = 0; i < count; i++) {
        C10I_KEEP_LOOP
        for (int64_t lane = 0; lane < lanes; lane++)
            sums[lane] += weights[i] * from[i * width + lane];
    }
    C10I_KEEP_LOOP
    for (int64_t lane = 0; lane < lanes; lane++)
        to[lane] = to_byte(sums[lane], fraction_bits);
}

/* Each of these writes a row of `width` values for each of `rows` taps. */
typedef void combine_fn(void *to, const void *from, int64_t width, const c10i_band *band,
                        const c10i_taps *taps, int64_t rows);

static void combine_floats(void *to, const void *from, int64_t width, const c10i_band *band,
                           const c10i_taps *taps, int64_t rows) {
    for (int64_t row = 0; row < rows; row++) {
        float *out = (float *)to + row * width;
        const float *in = (const float *)from + taps[row].first * width;
        const float *weights = (const float *)band->weights + taps[row].weights_at;
        const int64_t count = taps[row].count;
        int64_t x = 0;
        for (; count > C10I_LONGEST_CHAIN && x < width; x += VEC_LANES)
            sum_floats_widely(out + x, in + x, weights, count, width,
                              c10i_min(width - x, VEC_LANES));
        for (; x + VEC_LANES <= width; x += VEC_LANES)
            sum_floats(out + x, in + x, weights, count, width, VEC_LANES);
        if (x < width && width == 1)
            *out = sum_column(in, weights, count);
        else if (x < width)
            sum_floats(out + x, in + x, weights, count, width, width % VEC_LANES);
    }
}

static void combine_integers(void *to, const void *from, int64_t width, const c10i_band *band,
                             const c10i_taps *taps, int64_t rows) {
    const int bits = band->fraction_bits;
    for (int64_t row = 0; row < rows; row++) {
        int32_t *out = (int32_t *)to + row * width;
        const uint32_t *in = (const uint32_t *)from + taps[row].first * width;
        const uint32_t *weights = (const uint32_t *)band->weights + taps[row].weights_at;
        int64_t x = 0;
        for (; x + VEC_LANES <= width; x += VEC_LANES)
            sum_integers(out + x, in + x, weights, taps[row].count, width, VEC_LANES, bits);
        if (x < width)
            sum_integers(out + x, in + x, weights, taps[row].count, width, width % VEC_LANES, bits);
    }
}

/* For 16 rows of bytes that were transposed four at a time: element k of each is in byte k % 4 of
 * its lane of vector k / 4. A load from that byte on needs no shift, but ends up to 3 bytes late.
 */
static void combine_packed_bytes(int32_t *to, const char *from, uint64_t inner,
                                 const c10i_band *band) {
    const int bits = band->fraction_bits;
    for (const c10i_taps *taps = band->taps; taps < band->taps + band->outputs; taps++) {
        const uint32_t *weights = (const uint32_t *)band->weights + taps->weights_at;
        for (uint64_t channel = 0; channel < inner; channel++, to += VEC_LANES) {
            vec_u32 sum = vec_splat_u32(0);
            uint64_t k = (uint64_t)taps->first * inner + channel;
            for (int64_t i = 0; i < taps->count; i++, k += inner) {
                const char *bytes = from + k / 4 * sizeof sum + k % 4;
                VEC_FOR_PARTS (part) {
                    reg_u32 words;
                    memcpy(&words, bytes + part * sizeof words, sizeof words);
                    sum.part[part] += (words & UINT8_MAX) * weights[i];
                }
            }
            uint32_t sums[VEC_LANES];
            memcpy(sums, &sum, sizeof sums);
            C10I_KEEP_LOOP
            for (int lane = 0; lane < VEC_LANES; lane++)
                to[lane] = to_byte(sums[lane], bits);
        }
    }
}

static void combine_doubles(void *to, const void *from, int64_t width, const c10i_band *band,
                            const c10i_taps *taps, int64_t rows) {
    for (int64_t row = 0; row < rows; row++) {
        const double *in = (const double *)from + taps[row].first * width;
        const double *weights = (const double *)band->weights + taps[row].weights_at;
        for (int64_t x = 0; x < width; x++) {
            double sum = taps[row].count ? weights[0] * in[x] : 0;
            for (int64_t i = 1; i < taps[row].count; i++)
                sum += weights[i] * in[i * width + x];
            ((double *)to)[row * width + x] = sum;
        }
    }
}

/* Resizes two adjacent axes of a dense tensor, which is read as [planes, down, across, inner]. */
typedef struct pass {
    c10i_band down;
    c10i_band across;
    int64_t inner;
    bool only_picks;
} pass;

/* The parts of a task's scratch space, all in the dtype of the sums. */
enum { CONVERTED, ROWS, TURNED_ROWS, TURNED_RESULTS, RESULTS, PARTS };

typedef struct pass_job {
    pass pass;
    const c10l_tensor *input;
    const c10l_tensor *output;
    c10l_dtype dtype; /* of the sums */
    combine_fn *combine;
    int64_t input_width; /* of a row, in elements */
    int64_t output_width;
    int64_t rows; /* of the output, in all planes */
    int64_t rows_per_task;
    int64_t pitch; /* of ROWS, in bytes */
    int64_t part_at[PARTS];
} pass_job;

/* The rows of the input that a row of the output reads, both counted through all planes. */
static c10i_taps taps_of_row(const c10i_band *down, int64_t row) {
    if (!down->taps)
        return (c10i_taps){row, 1};
    c10i_taps taps = down->taps[row % down->outputs];
    taps.first += row / down->outputs * down->inputs;
    return taps;
}

/* Writes a row of the output as it is before the step across. */
static void resize_down(const pass_job *job, int64_t row, char *to, char *scratch) {
    const c10i_band *down = &job->pass.down;
    const int64_t width = job->input_width;
    if (!down->taps) {
        c10i_load_run(to, job->dtype, job->input, row * width, width);
        return;
    }
    c10i_taps taps = taps_of_row(down, row);
    const char *from = job->input->data;
    if (job->input->dtype != job->dtype) {
        char *converted = scratch + job->part_at[CONVERTED];
        c10i_load_run(converted, job->dtype, job->input, taps.first * width, taps.count * width);
        from = converted;
        taps.first = 0;
    }
    job->combine(to, from, width, down, &taps, 1);
}

/* Transposes a matrix whose rows are `pitch` bytes apart, into a dense one. */
static void turn(char *to, char *from, int64_t rows, int64_t columns, int64_t pitch, int64_t size) {
    c10i_copy_block((c10i_block){to, size, rows * size}, (c10i_block){from, pitch, size}, rows,
                    columns, size);
}

/* Writes `count` rows of the output from `first` on, in the dtype of the sums. */
static void resize_both_ways(const pass_job *job, int64_t first, int64_t count, char *to,
                             char *scratch) {
    const c10i_band *across = &job->pass.across;
    const int64_t inner = job->pass.inner, width = job->input_width;
    const int64_t size = c10i_item_size(job->dtype);
    char *rows = scratch + job->part_at[ROWS];
    if (count == 1) {
        resize_down(job, first, rows, scratch);
        job->combine(to, rows, inner, across, across->taps, across->outputs);
        return;
    }
    char *turned = scratch + job->part_at[TURNED_ROWS];
    char *results = scratch + job->part_at[TURNED_RESULTS];
    /* The rows are turned with their padding, which makes them whole blocks of the transpose. */
    if (job->input->dtype == C10L_UINT8 && count == VEC_LANES) {
        C10I_ASSERT(!job->pass.down.taps);
        const int64_t pitch = c10i_round_up(width, VEC_LANES * size);
        for (int64_t i = 0; i < count; i++)
            memcpy(rows + i * pitch, job->input->data + (first + i) * width, (size_t)width);
        turn(turned, rows, count, pitch / size, pitch, size);
        combine_packed_bytes((int32_t *)results, turned, (uint64_t)inner, across);
    } else {
        for (int64_t i = 0; i < count; i++)
            resize_down(job, first + i, rows + i * job->pitch, scratch);
        turn(turned, rows, count, job->pitch / size, job->pitch, size);
        job->combine(results, turned, inner * count, across, across->taps, across->outputs);
    }
    turn(to, results, job->output_width, count, count * size, size);
}

static void resize_rows(const void *context, int64_t task, void *scratch) {
    const pass_job *job = context;
    const int64_t first = task * job->rows_per_task;
    const int64_t count = c10i_min(job->rows_per_task, job->rows - first);
    const int64_t at = first * job->output_width;
    const bool is_direct = job->output->dtype == job->dtype;
    char *results =
        is_direct ? c10i_element_at(job->output, at) : (char *)scratch + job->part_at[RESULTS];
    if (job->pass.across.taps)
        resize_both_ways(job, first, count, results, scratch);
    else
        resize_down(job, first, results, scratch);
    if (!is_direct)
        c10i_store_run(job->output, at, count * job->output_width, results, job->dtype);
}

/* With `bytes` a constant, each memcpy is one move. */
C10I_INLINE void pick_pixels(char *restrict to, const char *from, const c10i_band *across,
                             int64_t bytes) {
#pragma GCC unroll 4
    for (int64_t x = 0; x < across->outputs; x++)
        memcpy(to + x * bytes, from + across->taps[x].first * bytes, (size_t)bytes);
}

/* The task for the nearest filters, which need no arithmetic. */
static void pick_rows(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const pass_job *job = context;
    const c10i_band *across = &job->pass.across;
    const int64_t pixel_bytes = job->pass.inner * c10i_item_size(job->input->dtype);
    const int64_t row_bytes = across->outputs * pixel_bytes;
    const int64_t first = task * job->rows_per_task;
    int64_t previous = -1;
    for (int64_t row = first; row < c10i_min(first + job->rows_per_task, job->rows); row++) {
        const int64_t source = taps_of_row(&job->pass.down, row).first;
        const char *from = c10i_element_at(job->input, source * job->input_width);
        char *to = job->output->data + row * row_bytes;
        if (!across->taps || source == previous)
            memcpy(to, across->taps ? to - row_bytes : from, (size_t)row_bytes);
        else if (pixel_bytes == 4)
            pick_pixels(to, from, across, 4);
        else if (pixel_bytes == 2)
            pick_pixels(to, from, across, 2);
        else if (pixel_bytes == 1)
            pick_pixels(to, from, across, 1);
        else
            pick_pixels(to, from, across, pixel_bytes);
        previous = source;
    }
}

/* Fills in `pitch` and `part_at`, and returns the bytes of all parts. */
static int64_t lay_out_scratch(pass_job *job) {
    const int64_t size = c10i_item_size(job->dtype);
    job->pitch = c10i_round_up(job->input_width, VEC_LANES) * size;
    const int64_t rows = job->pass.across.taps ? job->rows_per_task : 0;
    const int64_t turned_rows = rows > 1 ? rows : 0;
    const int64_t result_bytes = job->output_width * size;
    const int64_t bytes[PARTS] = {
        [CONVERTED] = job->input->dtype == job->dtype ? 0 : job->pass.down.most_taps * job->pitch,
        [ROWS] = rows * job->pitch,
        [TURNED_ROWS] = turned_rows * job->pitch,
        [TURNED_RESULTS] = turned_rows * result_bytes,
        [RESULTS] = job->output->dtype == job->dtype ? 0 : job->rows_per_task * result_bytes,
    };
    int64_t total = 0;
    for (int part = 0; part < PARTS; part++) {
        job->part_at[part] = total;
        total += c10i_round_up(bytes[part], C10I_CACHE_LINE);
    }
    return total;
}

static c10l_status run_pass(const pass *step, const c10l_tensor *input, const c10l_tensor *output) {
    const c10l_dtype dtype = c10i_weight_dtype(input->dtype);
    pass_job job = {
        .pass = *step,
        .input = input,
        .output = output,
        .dtype = dtype,
        .combine = dtype == C10L_FLOAT32 ? combine_floats
                   : dtype == C10L_INT32 ? combine_integers
                                         : combine_doubles,
        .input_width = step->across.inputs * step->inner,
        .output_width = step->across.outputs * step->inner,
    };
    job.rows = output->numel / job.output_width;
    /* Moving an element through the steps takes about as long as 8 multiply-adds. */
    const int64_t threads = c10i_threads_for(8 * (double)(input->numel + output->numel));
    const bool turns = step->across.taps && step->inner < VEC_LANES;
    /* A task that picks can copy the rows that repeat, so it has several too. */
    job.rows_per_task = turns || step->only_picks ? c10i_min(job.rows, VEC_LANES) : 1;
    const int64_t count = c10i_ceil_div(job.rows, job.rows_per_task);
    if (step->only_picks)
        return c10i_run_tasks(&(c10i_tasks){pick_rows, &job, count}, threads);
    return c10i_run_tasks(&(c10i_tasks){resize_rows, &job, count, lay_out_scratch(&job)}, threads);
}

static c10l_status run_two_passes(const pass *first, const pass *second, const c10l_tensor *input,
                                  const c10l_tensor *output) {
    C10I_STAGING(staging);
    const int64_t sizes[] = {input->numel / first->down.inputs / first->across.inputs,
                             first->down.outputs, first->across.outputs};
    const bool widens = c10i_is_among(input->dtype, C10I_CPU_HALVES) && !first->only_picks;
    const c10l_dtype dtype = widens ? C10L_FLOAT32 : input->dtype;
    const c10l_tensor *between = c10i_stage_scratch(&staging, sizes, 3, dtype);
    C10I_TRY(staging.status);
    C10I_TRY(run_pass(first, input, between));
    return run_pass(second, between, output);
}

enum { DEEP, DOWN, ACROSS, AXES };

static c10l_status resize(const c10i_resampling *resampling, const c10i_band bands[AXES],
                          const c10l_tensor *input, const c10l_tensor *output) {
    const c10i_band deep = bands[DEEP], down = bands[DOWN], across = bands[ACROSS];
    const int64_t inner = resampling->order ? input->sizes[1] : 1;
    const bool only_picks = c10i_only_copies(resampling) && !resampling->transposed;
    const pass planes = {down, across, inner, only_picks};
    if (deep.taps) {
        /* The planes are resized where there are fewer of them. */
        const bool shrinks = deep.outputs < deep.inputs;
        const int64_t area = shrinks ? down.inputs * across.inputs : down.outputs * across.outputs;
        const pass depth = {deep, c10i_identity_band(area), inner, only_picks};
        return shrinks ? run_two_passes(&depth, &planes, input, output)
                       : run_two_passes(&planes, &depth, input, output);
    }
    /* Bytes are rounded after each axis, so the order shows, and PyTorch goes across first. That
     * also pays where it leaves at most half as many rows to transpose. */
    const bool saves_turns = inner < VEC_LANES && down.outputs / 2 >= down.inputs;
    if (down.taps && across.taps && !only_picks && (input->dtype == C10L_UINT8 || saves_turns)) {
        const pass first = {c10i_identity_band(down.inputs), across, inner};
        const pass second = {down, c10i_identity_band(across.outputs), inner};
        return run_two_passes(&first, &second, input, output);
    }
    return run_pass(&planes, input, output);
}

c10l_status c10i_cpu_resample(const c10l_plan *plan, const c10l_resample_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS | 1 << C10L_UINT8, args->self));
    c10i_resampling resampling;
    C10I_TRY(c10i_describe_resampling(&resampling, args));
    C10I_STAGING(staging);
    const c10l_tensor *input = c10i_stage_in_order(&staging, args->self, resampling.order);
    C10I_TRY(staging.status);
    if (c10i_has_few_signals(&resampling, input, plan->outputs[0]))
        return c10i_resize_signals(&resampling, input, plan->outputs[0], args->scales.items[0]);

    c10i_band bands[AXES] = {c10i_identity_band(1), c10i_identity_band(1), c10i_identity_band(1)};
    const int64_t axes = args->scales.count;
    c10l_status status = C10L_OK;
    for (int64_t i = 0; i < axes && status == C10L_OK; i++)
        status = c10i_make_band(&bands[AXES - axes + i], &resampling, input->sizes[i + 2],
                                args->output_size.items[i], args->scales.items[i]);
    if (status == C10L_OK)
        status = resize(&resampling, bands, input, plan->outputs[0]);
    for (int i = 0; i < AXES; i++)
        c10i_free_band(&bands[i]);
    return status;
}
