/* The steps of one recurrent layer, forward and backward. The weights are packed once. A task takes
 * some sequences of the batch through all their steps, so tasks never wait for one another. */
#include "ops/nn/recurrent/recurrence.h"

#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/paths.h"
#include "cpu_kernels.h"

/* So many sequences use each panel of the weights enough, and their gates stay in the cache. */
enum { MOST_SEQUENCES = 64 };

/* Contiguous floats: steps by batch by features, or batch by features for every step. */
typedef struct sequence {
    float *data;
    int64_t step_stride, row_stride;
} sequence;

typedef struct layer {
    c10i_cell_kind kind;
    bool reverse;
    int64_t steps, batch, width, task_rows;
    const float *panels; /* of the weights, `depth` by `columns` */
    int64_t depth, columns;
    sequence first_hidden, first_cell, output, activations, cells;
    sequence gates, bias, last_cell;                                         /* for forward */
    sequence grad_output, grad_gates, grad_products, grad_hidden, grad_cell; /* for backward */
} layer;

static sequence sequence_of(const c10l_tensor *tensor) {
    if (tensor == C10L_NONE || tensor->numel == 0)
        return (sequence){0};
    const int64_t features = tensor->sizes[tensor->ndim - 1];
    const bool has_steps = tensor->ndim == 3 && tensor->sizes[0] > 1;
    return (sequence){(float *)tensor->data, has_steps ? tensor->sizes[1] * features : 0,
                      tensor->ndim > 1 ? features : 0};
}

/* Steps are counted in the order in which forward takes them. */
static float *row_at(const layer *job, sequence of, int64_t step, int64_t row) {
    const int64_t position = job->reverse ? job->steps - 1 - step : step;
    return of.data ? of.data + position * of.step_stride + row * of.row_stride : NULL;
}

static float *row_before(const layer *job, sequence of, sequence first, int64_t step, int64_t row) {
    return row_at(job, step > 0 ? of : first, c10i_max(step - 1, 0), row);
}

/* One row gives a tile too few sums to keep the arithmetic units busy, so it takes a band of panels
 * at once. */
enum { BAND_PANELS = 4, BAND_COLUMNS = BAND_PANELS * TILE_COLUMNS };

typedef struct row_product {
    const layer *job;
    const float *a, *start;
    float *sums;
    bool is_backwards;
} row_product;

static void multiply_band(const row_product *of, int64_t column) {
    const layer *job = of->job;
    const int64_t padded_columns = c10i_round_up(job->columns, TILE_COLUMNS);
    const int64_t count = c10i_min(BAND_COLUMNS, job->columns - column);
    for (int64_t k = 0; k < job->depth; k += PACKED_DEPTH) {
        const int64_t depth = c10i_min(PACKED_DEPTH, job->depth - k);
        const float *panels[BAND_PANELS]; /* a short band repeats its last one */
        for (int64_t i = 0; i < BAND_PANELS; i++)
            panels[i] = job->panels + k * padded_columns +
                        c10i_min(column + i * TILE_COLUMNS, padded_columns - TILE_COLUMNS) * depth;
        reg_f32 terms[BAND_PANELS * TILE_REGS] = {0};
        for (int64_t step = 0; step < depth; step++) {
            const reg_f32 factor = reg_splat(of->a[k + step]);
            VEC_UNROLL
            for (int64_t i = 0; i < C10I_COUNT_OF(terms); i++) {
                const float *row = panels[i / TILE_REGS] + step * TILE_COLUMNS;
                terms[i] = reg_fma(factor, reg_load(row + i % TILE_REGS * REG_LANES), terms[i]);
            }
        }
        float products[BAND_COLUMNS];
        VEC_UNROLL
        for (int64_t i = 0; i < C10I_COUNT_OF(terms); i++)
            reg_store(products + i * REG_LANES, terms[i]);
        const float *start = (k == 0 ? of->start : of->sums) + column;
        for (int64_t i = 0; i < count; i += VEC_LANES) {
            const vec_f32 sums = vec_add(c10i_load_up_to(products + i, count - i),
                                         c10i_load_up_to(start + i, count - i));
            c10i_store_up_to(of->sums + column + i, sums, count - i);
        }
    }
}

static void multiply_bands(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const row_product *of = context;
    for (int64_t i = 0; i < end - begin; i++)
        multiply_band(of, (of->is_backwards ? end - 1 - i : begin + i) * BAND_COLUMNS);
}

/* Reading the weights sets the pace. So idle threads share them, and every other step goes through
 * them backwards, to begin with those that are still in the cache. */
static void multiply_row(const row_product *of) {
    enum { MULTIPLY_ADDS_PER_WEIGHT = 8 }; /* the cost of loading it */
    const int64_t bands = c10i_ceil_div(of->job->columns, BAND_COLUMNS);
    const double weights = (double)of->job->depth * (double)of->job->columns;
    c10i_run_parts(multiply_bands, of, bands,
                   c10i_min(bands, c10i_threads_for(weights * MULTIPLY_ADDS_PER_WEIGHT)));
}

/* sums = start + a * weights. An element's order of summation depends on the depth alone. */
static void multiply(const layer *job, int64_t step, int64_t rows, const float *a,
                     c10i_float_rows start, float *sums, int64_t sums_stride) {
    if (rows == 1) {
        multiply_row(&(row_product){job, a, start.data, sums, step % 2 != 0});
        return;
    }
    const int64_t padded_columns = c10i_round_up(job->columns, TILE_COLUMNS);
    c10i_tile tile = {.alpha = 1, .sums_stride = sums_stride, .ahead = (uintptr_t)a};
    for (int64_t k = 0; k < job->depth; k += PACKED_DEPTH) {
        tile.depth = c10i_min(PACKED_DEPTH, job->depth - k);
        for (int64_t column = 0; column < job->columns; column += TILE_COLUMNS) {
            tile.columns = c10i_min(TILE_COLUMNS, job->columns - column);
            tile.b = (c10i_float_rows){job->panels + k * padded_columns + column * tile.depth,
                                       TILE_COLUMNS};
            for (int64_t row = 0; row < rows; row += TILE_ROWS) {
                tile.rows = c10i_min(TILE_ROWS, rows - row);
                tile.a = (c10i_float_rows){a + row * job->depth + k, job->depth};
                tile.sums = sums + row * sums_stride + column;
                tile.start =
                    (c10i_float_rows){start.data + row * start.stride + column, start.stride};
                if (tile.rows == TILE_ROWS && tile.columns == TILE_COLUMNS)
                    c10i_multiply_whole_tile(&tile);
                else
                    c10i_multiply_tile(&tile);
            }
        }
        start = (c10i_float_rows){sums, sums_stride};
    }
}

/* Up to a vector of one row's features. A row has its gates one after the other. */
typedef struct lanes {
    int64_t at, count, width;
} lanes;

VEC_INLINE vec_f32 get(lanes here, const float *row, int64_t gate) {
    return row ? c10i_load_up_to(row + gate * here.width + here.at, here.count) : vec_zero();
}

VEC_INLINE vec_f32 put(lanes here, float *row, int64_t gate, vec_f32 values) {
    c10i_store_up_to(row + gate * here.width + here.at, values, here.count);
    return values;
}

/* `to` may be `from`. Out of line, since each gate would otherwise have a copy of the polynomial.
 */
static __attribute__((noinline)) void squash(float *to, const float *from, int64_t count,
                                             bool is_tanh) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const vec_f32 x = c10i_load_up_to(from + i, count - i);
        c10i_store_up_to(to + i, is_tanh ? vec_tanh(x) : vec_sigmoid(x), count - i);
    }
}

#define FOR_LANES(here, features)                                                                  \
    for (lanes here = {0, features, features}; (here).count > 0;                                   \
         (here).at += VEC_LANES, (here).count -= VEC_LANES)

/* The places in a row of activations. A GRU keeps its third hidden product beside its gates. */
enum { INPUT, FORGET, CANDIDATE, OUTPUT };
enum { RESET, UPDATE, PRODUCT, NEW };

static void finish_lstm(const layer *job, int64_t step, int64_t row) {
    const int64_t width = job->width;
    float *gates = row_at(job, job->activations, step, row);
    float *cell = row_at(job, job->cells, step, row);
    float *hidden = row_at(job, job->output, step, row);
    const float *before = row_before(job, job->cells, job->first_cell, step, row);
    squash(gates, gates, 2 * width, false);
    squash(gates + CANDIDATE * width, gates + CANDIDATE * width, width, true);
    squash(gates + OUTPUT * width, gates + OUTPUT * width, width, false);
    FOR_LANES (here, width) {
        const vec_f32 added = vec_mul(get(here, gates, INPUT), get(here, gates, CANDIDATE));
        put(here, cell, 0, vec_fma(get(here, gates, FORGET), get(here, before, 0), added));
    }
    squash(hidden, cell, width, true);
    FOR_LANES (here, width)
        put(here, hidden, 0, vec_mul(get(here, hidden, 0), get(here, gates, OUTPUT)));
}

static void finish_gru(const layer *job, int64_t step, int64_t row) {
    const int64_t width = job->width;
    float *gates = row_at(job, job->activations, step, row);
    float *hidden = row_at(job, job->output, step, row);
    const float *given = row_at(job, job->gates, step, row);
    const float *before = row_before(job, job->output, job->first_hidden, step, row);
    FOR_LANES (here, 2 * width)
        put(here, gates, 0, vec_add(get(here, gates, 0), get(here, given, 0)));
    squash(gates, gates, 2 * width, false);
    FOR_LANES (here, width) {
        const vec_f32 reset = get(here, gates, RESET);
        put(here, gates, NEW, vec_fma(reset, get(here, gates, PRODUCT), get(here, given, PRODUCT)));
    }
    squash(gates + NEW * width, gates + NEW * width, width, true);
    FOR_LANES (here, width) {
        const vec_f32 new = get(here, gates, NEW);
        put(here, hidden, 0,
            vec_fma(get(here, gates, UPDATE), vec_sub(get(here, before, 0), new), new));
    }
}

static void finish_plain(const layer *job, int64_t step, int64_t row) {
    float *hidden = row_at(job, job->output, step, row);
    if (job->kind == C10I_RNN_TANH) {
        squash(hidden, hidden, job->width, true);
        return;
    }
    FOR_LANES (here, job->width)
        put(here, hidden, 0, vec_maximum(get(here, hidden, 0), vec_zero()));
}

static void run_forward(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const layer *job = context;
    const int64_t first = task * job->task_rows;
    const int64_t rows = c10i_min(job->task_rows, job->batch - first);
    const sequence start = job->kind == C10I_GRU ? job->bias : job->gates;
    const sequence sums = job->activations.data ? job->activations : job->output;
    void (*const finish)(const layer *, int64_t, int64_t) = job->kind == C10I_LSTM  ? finish_lstm
                                                            : job->kind == C10I_GRU ? finish_gru
                                                                                    : finish_plain;
    for (int64_t step = 0; step < job->steps; step++) {
        multiply(job, step, rows, row_before(job, job->output, job->first_hidden, step, first),
                 (c10i_float_rows){row_at(job, start, step, first), start.row_stride},
                 row_at(job, sums, step, first), sums.row_stride);
        for (int64_t row = first; row < first + rows; row++)
            finish(job, step, row);
    }
    const sequence cells = job->cells.data ? job->cells : job->first_cell;
    memcpy(row_at(job, job->last_cell, 0, first), row_at(job, cells, job->steps - 1, first),
           (size_t)(rows * job->width) * sizeof(float));
}

/* `grad` times the slope of a sigmoid or a tanh that gave `value`. */
VEC_INLINE vec_f32 through_sigmoid(vec_f32 grad, vec_f32 value) {
    return vec_mul(grad, vec_mul(value, vec_sub(vec_splat(1), value)));
}

VEC_INLINE vec_f32 through_tanh(vec_f32 grad, vec_f32 value) {
    return vec_mul(grad, vec_fma(vec_neg(value), value, vec_splat(1)));
}

/* Each of these three takes the gradient of the step's hidden state from `carried`, and leaves
 * there what reaches the state before it other than through the weights. */
static void differentiate_lstm(const layer *job, int64_t step, int64_t row, float *carried) {
    const float *gates = row_at(job, job->activations, step, row);
    const float *before = row_before(job, job->cells, job->first_cell, step, row);
    float *grads = row_at(job, job->grad_gates, step, row);
    float *grad_cell = row_at(job, job->grad_cell, step, row);
    squash(grads, row_at(job, job->cells, step, row), job->width, true);
    FOR_LANES (here, job->width) {
        const vec_f32 grad = get(here, carried, 0), squashed = get(here, grads, 0);
        const vec_f32 input = get(here, gates, INPUT), forget = get(here, gates, FORGET);
        const vec_f32 candidate = get(here, gates, CANDIDATE), output = get(here, gates, OUTPUT);
        const vec_f32 cell =
            vec_add(get(here, grad_cell, 0), through_tanh(vec_mul(grad, output), squashed));
        put(here, grads, INPUT, through_sigmoid(vec_mul(cell, candidate), input));
        put(here, grads, FORGET, through_sigmoid(vec_mul(cell, get(here, before, 0)), forget));
        put(here, grads, CANDIDATE, through_tanh(vec_mul(cell, input), candidate));
        put(here, grads, OUTPUT, through_sigmoid(vec_mul(grad, squashed), output));
        put(here, grad_cell, 0, vec_mul(cell, forget));
        put(here, carried, 0, vec_zero());
    }
}

static void differentiate_gru(const layer *job, int64_t step, int64_t row, float *carried) {
    const float *gates = row_at(job, job->activations, step, row);
    const float *before = row_before(job, job->output, job->first_hidden, step, row);
    float *grads = row_at(job, job->grad_gates, step, row);
    float *products = row_at(job, job->grad_products, step, row);
    FOR_LANES (here, job->width) {
        const vec_f32 grad = get(here, carried, 0), new = get(here, gates, NEW);
        const vec_f32 reset = get(here, gates, RESET), update = get(here, gates, UPDATE);
        const vec_f32 grad_new = through_tanh(vec_mul(grad, vec_sub(vec_splat(1), update)), new);
        const vec_f32 grad_reset = vec_mul(grad_new, get(here, gates, PRODUCT));
        const vec_f32 grad_update = vec_mul(grad, vec_sub(get(here, before, 0), new));
        put(here, products, RESET, put(here, grads, RESET, through_sigmoid(grad_reset, reset)));
        put(here, products, UPDATE, put(here, grads, UPDATE, through_sigmoid(grad_update, update)));
        put(here, products, PRODUCT, vec_mul(put(here, grads, PRODUCT, grad_new), reset));
        put(here, carried, 0, vec_mul(grad, update));
    }
}

static void differentiate_plain(const layer *job, int64_t step, int64_t row, float *carried) {
    const float *hidden = row_at(job, job->output, step, row);
    float *grads = row_at(job, job->grad_gates, step, row);
    FOR_LANES (here, job->width) {
        const vec_f32 grad = get(here, carried, 0), value = get(here, hidden, 0);
        put(here, grads, 0,
            job->kind == C10I_RNN_TANH ? through_tanh(grad, value)
                                       : vec_select(vec_le(value, vec_zero()), vec_zero(), grad));
        put(here, carried, 0, vec_zero());
    }
}

static void run_backward(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const layer *job = context;
    const int64_t first = task * job->task_rows;
    const int64_t rows = c10i_min(job->task_rows, job->batch - first);
    const sequence products = job->kind == C10I_GRU ? job->grad_products : job->grad_gates;
    float *carried = row_at(job, job->grad_hidden, 0, first);
    void (*const differentiate)(const layer *, int64_t, int64_t, float *) =
        job->kind == C10I_LSTM  ? differentiate_lstm
        : job->kind == C10I_GRU ? differentiate_gru
                                : differentiate_plain;
    for (int64_t step = job->steps - 1; step >= 0; step--) {
        const float *given = row_at(job, job->grad_output, step, first);
        FOR_LANES (here, rows * job->width)
            put(here, carried, 0, vec_add(get(here, carried, 0), get(here, given, 0)));
        for (int64_t row = 0; row < rows; row++)
            differentiate(job, step, first + row, carried + row * job->width);
        multiply(job, step, rows, row_at(job, products, step, first),
                 (c10i_float_rows){carried, job->width}, carried, job->width);
    }
}

/* Fills in the sizes and the panels, and runs the tasks. */
static c10l_status run_layer(layer *job, const c10l_tensor *output, c10i_matrix weights,
                             void (*run)(const void *, int64_t, void *)) {
    job->steps = output->sizes[0];
    job->batch = output->sizes[1];
    const int64_t sizes[] = {job->depth, c10i_round_up(job->columns, TILE_COLUMNS)};
    C10I_STAGING(staging);
    const c10l_tensor *packed = c10i_stage_scratch(&staging, sizes, 2, C10L_FLOAT32);
    C10I_TRY(staging.status);
    for (int64_t k = 0; k < job->depth; k += PACKED_DEPTH)
        c10i_pack_panels((float *)packed->data + k * sizes[1], c10i_matrix_at(weights, k, 0),
                         c10i_min(PACKED_DEPTH, job->depth - k), job->columns);
    job->panels = (const float *)packed->data;
    const int64_t threads =
        c10i_threads_for((double)(job->steps * job->batch) * (double)packed->numel);
    const int64_t count = c10i_round_up(c10i_ceil_div(job->batch, MOST_SEQUENCES), threads);
    job->task_rows = c10i_ceil_div(job->batch, count);
    const c10i_tasks tasks = {run, job, c10i_ceil_div(job->batch, job->task_rows)};
    return c10i_run_tasks(&tasks, threads);
}

static sequence staged(c10i_staging *staging, c10l_tensor *tensor) {
    const c10l_tensor *contiguous = c10i_stage_contiguous(staging, tensor);
    return sequence_of(contiguous ? contiguous : C10L_NONE);
}

c10l_status c10i_cpu_recurrence(const c10l_plan *plan, const c10l_recurrence_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->gates, args->hidden, args->cell,
                               args->weight, args->bias));
    C10I_STAGING(staging);
    c10l_tensor *bias = args->bias;
    if (bias == C10L_NONE) {
        bias = c10i_stage_scratch(&staging, args->weight->sizes, 1, C10L_FLOAT32);
        C10I_TRY(staging.status);
        C10I_TRY(c10i_fill(bias, C10L_INT(0)));
    }
    layer job = {
        .kind = c10i_cell_kind_of(args->kind),
        .reverse = args->reverse,
        .width = args->weight->sizes[1],
        .depth = args->weight->sizes[1],
        .columns = args->weight->sizes[0],
        .first_hidden = staged(&staging, args->hidden),
        .first_cell = staged(&staging, args->cell),
        .gates = staged(&staging, args->gates),
        .bias = staged(&staging, bias),
        .output = sequence_of(plan->outputs[0]),
        .last_cell = sequence_of(plan->outputs[1]),
        .activations = sequence_of(plan->outputs[2]),
        .cells = sequence_of(plan->outputs[3]),
    };
    C10I_TRY(staging.status);
    return run_layer(&job, plan->outputs[0], c10i_transposed(c10i_matrix_of(args->weight)),
                     run_forward);
}

c10l_status c10i_cpu_recurrence_backward(const c10l_plan *plan,
                                         const c10l_recurrence_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->grad_output, args->grad_last_cell,
                               args->hidden, args->cell, args->weight, args->output,
                               args->activations, args->cells));
    C10I_STAGING(staging);
    layer job = {
        .kind = c10i_cell_kind_of(args->kind),
        .reverse = args->reverse,
        .width = args->weight->sizes[1],
        .depth = args->weight->sizes[0],
        .columns = args->weight->sizes[1],
        .first_hidden = staged(&staging, args->hidden),
        .first_cell = staged(&staging, args->cell),
        .output = staged(&staging, args->output),
        .activations = staged(&staging, args->activations),
        .cells = staged(&staging, args->cells),
        .grad_output = staged(&staging, args->grad_output),
        .grad_gates = sequence_of(plan->outputs[0]),
        .grad_hidden = sequence_of(plan->outputs[1]),
        .grad_cell = sequence_of(plan->outputs[2]),
        .grad_products = sequence_of(plan->outputs[3]),
    };
    C10I_TRY(staging.status);
    C10I_TRY(c10i_fill(plan->outputs[1], C10L_INT(0)));
    C10I_TRY(args->grad_last_cell == C10L_NONE ? c10i_fill(plan->outputs[2], C10L_INT(0))
                                               : c10i_copy(plan->outputs[2], args->grad_last_cell));
    return run_layer(&job, args->output, c10i_matrix_of(args->weight), run_backward);
}
