/* Stacked and bidirectional layers. Each direction of a layer takes the input's product for all
 * steps at once. The steps then go in runs that have one batch size, so dense sequences are a
 * single run. The tensors here are borrowed or deferred. */
#include "base/memory.h"
#include "bodies.h"
#include "ops/nn/recurrent/recurrence.h"
#include "tensor/list.h"

typedef c10l_recurrent_layers_args layers_args;

/* Fewer steps do not repay the kernel's packing of the weights. */
enum { FEWEST_FUSED_STEPS = 4 };

/* Run i has rows[i] rows of the input, which are steps of batch[i] sequences each. */
typedef struct runs {
    int64_t count;
    int64_t *steps, *batch, *rows;
} runs;

/* One direction of one layer. The biases and the projection may be C10L_NONE. */
typedef struct direction {
    const char *kind;
    bool reverse;
    c10l_tensor *input_weight, *hidden_weight, *input_bias, *hidden_bias, *projection;
    c10l_tensor *hidden, *cell; /* for the whole batch */
} direction;

c10l_status c10i_check_cell(const char *kind, c10l_tensor *input, c10l_tensor *hidden,
                            c10l_tensor *cell, c10l_tensor *input_weight,
                            c10l_tensor *hidden_weight) {
    const c10l_tensor *const given[] = {input, hidden, cell, input_weight, hidden_weight};
    bool fits = true;
    for (int i = 0; i < C10I_COUNT_OF(given); i++) {
        if (given[i] == C10L_NONE)
            return c10i_fail_absent("a state");
        fits &= given[i]->ndim == 2 && given[i]->dtype == input->dtype;
    }
    const int64_t gates = fits ? c10i_gate_count(c10i_cell_kind_of(kind)) * cell->sizes[1] : 0;
    if (gates > 0 && hidden->sizes[0] == input->sizes[0] && cell->sizes[0] == input->sizes[0] &&
        c10i_has_shape(input_weight, (int64_t[]){gates, input->sizes[1]}, 2) &&
        c10i_has_shape(hidden_weight, (int64_t[]){gates, hidden->sizes[1]}, 2) &&
        c10i_kind_of(input->dtype) == C10I_KIND_FLOAT)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "a step of %s %s, states of %s %s and %s, and weights of %s %s and %s do not "
                     "fit one floating-point %s layer",
                     c10l_dtype_name(input->dtype), c10i_format_shape(input).chars,
                     c10l_dtype_name(hidden->dtype), c10i_format_shape(hidden).chars,
                     c10i_format_shape(cell).chars, c10l_dtype_name(input_weight->dtype),
                     c10i_format_shape(input_weight).chars, c10i_format_shape(hidden_weight).chars,
                     kind);
}

static c10l_status read_batch_sizes(const layers_args *args, runs *found) {
    const c10l_tensor *sizes = args->batch_sizes;
    C10I_TRY(c10i_require_ndim("data", args->input, 2));
    C10I_TRY(c10l_tensor_to_data(args->batch_sizes, found->rows, C10L_INT64));
    int64_t left = args->input->sizes[0];
    for (int64_t step = 0; step < sizes->numel && left >= 0; step++) {
        const int64_t batch = found->rows[step];
        const int64_t before = step > 0 ? found->batch[found->count - 1] : INT64_MAX;
        if (step == 0 || batch != before)
            found->batch[found->count++] = batch;
        found->steps[found->count - 1]++;
        left = batch > 0 && batch <= before ? left - batch : -1;
    }
    if (left != 0 || sizes->ndim != 1 || sizes->dtype != C10L_INT64)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "batch_sizes must be a vector of positive int64 that never grow, and that "
                         "sum to the %" PRId64 " rows of the data",
                         args->input->sizes[0]);
    return C10L_OK;
}

static c10l_status find_runs(const layers_args *args, runs *found) {
    const bool is_packed = args->batch_sizes != C10L_NONE;
    const size_t most = is_packed ? (size_t)args->batch_sizes->numel + 1 : 1;
    int64_t *memory = c10i_calloc(most, 3 * sizeof *memory);
    C10I_TRY(c10i_status_of(memory ? c10l_defer(c10l_capsule_new(memory, free)) : NULL));
    *found = (runs){!is_packed, memory, memory + most, memory + 2 * most};
    C10I_TRY(is_packed ? read_batch_sizes(args, found)
                       : c10i_require_ndim("input", args->input, 3));
    if (!is_packed) {
        found->steps[0] = args->input->sizes[0];
        found->batch[0] = args->input->sizes[1];
    }
    for (int64_t i = 0; i < found->count; i++)
        found->rows[i] = found->steps[i] * found->batch[i];
    return found->steps[0] > 0 ? C10L_OK
                               : c10l_fail(C10L_ERROR_RUNTIME, "the sequences have no step");
}

static c10l_status recur(c10l_recurrence_args run, c10l_tensor *projection,
                         c10l_tensor *results[2]) {
    c10l_tensor *const operands[] = {run.gates, run.hidden, run.cell, run.weight, run.bias};
    bool is_dual = false;
    for (int i = 0; i < C10I_COUNT_OF(operands); i++) {
        C10I_TRY(c10i_status_of(operands[i]));
        is_dual |= operands[i] != C10L_NONE && c10i_builtin_is_dual(operands[i]);
        run.keeps_steps |= operands[i] != C10L_NONE && c10l_is_differentiated(operands[i]);
    }
    if (is_dual || projection != C10L_NONE || run.gates->dtype != C10L_FLOAT32 ||
        run.gates->sizes[0] < FEWEST_FUSED_STEPS ||
        c10i_is_accelerator(c10i_device_type(run.gates->device)))
        return c10i_recur_by_steps(&run, projection, results);
    c10l_value made[4] = {0};
    C10I_TRY(c10i_call_into(made, C10I_OP_recurrence, &run));
    c10i_values_clear(made + 2, 2);
    results[0] = c10l_defer(made[0].tensor);
    results[1] = c10l_defer(made[1].tensor);
    return c10i_status_of(results[0] ? results[1] : NULL);
}

static c10l_tensor *first_rows(c10l_tensor *state, int64_t count) {
    return state->sizes[0] == count ? state : c10l_defer(c10l_narrow(state, 0, 0, count));
}

/* The sequences that have ended, or have yet to begin, keep their state. */
static c10l_status replace_first_rows(c10l_tensor **state, c10l_tensor *rows) {
    if (rows && rows->sizes[0] < (*state)->sizes[0]) {
        c10l_tensor *rest = c10l_defer(c10l_slice(*state, 0, rows->sizes[0], INT64_MAX, 1));
        rows = c10l_defer(c10l_cat((c10l_tensor *[]){rows, rest}, 2, 0));
    }
    *state = rows;
    return c10i_status_of(rows);
}

static c10l_tensor *joined(c10l_tensor *const *parts, int64_t count, int64_t dim) {
    return count == 1 ? parts[0] : c10l_defer(c10l_cat(parts, count, dim));
}

/* Gives a row for each of the input, and leaves the final states in `layer`. */
static c10l_status run_direction(direction *layer, c10l_tensor *input, const runs *all,
                                 c10l_tensor **output) {
    c10l_tensor *bias = layer->input_bias;
    if (bias != C10L_NONE && c10i_cell_kind_of(layer->kind) != C10I_GRU) {
        bias = c10l_defer(c10l_add(bias, layer->hidden_bias));
        layer->hidden_bias = C10L_NONE;
    }
    c10l_tensor *products = c10l_defer(c10l_linear(input, layer->input_weight, bias));
    const c10l_tensor_list *parts =
        all->count > 1 ? c10l_defer(c10l_split_with_sizes(products, all->rows, all->count, 0))
                       : NULL;
    C10I_TRY(c10i_status_of(all->count > 1 ? (const void *)parts : products));
    c10l_tensor_list *outputs = c10l_defer(c10i_tensor_list_new(all->count));
    C10I_TRY(c10i_status_of(outputs));
    for (int64_t done = 0; done < all->count; done++) {
        const int64_t i = layer->reverse ? all->count - 1 - done : done;
        const int64_t sizes[] = {all->steps[i], all->batch[i]};
        const c10l_recurrence_args run = {
            .kind = layer->kind,
            .gates = c10l_defer(c10l_unflatten(parts ? parts->items[i] : products, 0, sizes, 2)),
            .hidden = first_rows(layer->hidden, all->batch[i]),
            .cell = first_rows(layer->cell, all->batch[i]),
            .weight = layer->hidden_weight,
            .bias = layer->hidden_bias,
            .reverse = layer->reverse,
        };
        c10l_tensor *results[2];
        C10I_TRY(recur(run, layer->projection, results));
        c10l_tensor *last = c10l_defer(c10l_select(results[0], 0, layer->reverse ? 0 : -1));
        C10I_TRY(replace_first_rows(&layer->hidden, last));
        C10I_TRY(replace_first_rows(&layer->cell, results[1]));
        outputs->items[i] = c10l_flatten_dims(results[0], 0, 1);
        C10I_TRY(c10i_status_of(outputs->items[i]));
    }
    *output = joined(outputs->items, outputs->count, 0);
    return c10i_status_of(*output);
}

static int64_t direction_count(const layers_args *args) {
    return args->bidirectional ? 2 : 1;
}

/* An LSTM whose states differ in width projects its hidden one. */
static int64_t params_per_direction(const layers_args *args) {
    const c10l_tensor *hidden = args->hx.items[0], *cell = args->hx.items[args->hx.count - 1];
    return (args->has_biases ? 4 : 2) + (hidden->sizes[2] != cell->sizes[2]);
}

static c10l_status check_counts(const layers_args *args, int64_t batch) {
    const int64_t states = c10i_cell_kind_of(args->kind) == C10I_LSTM ? 2 : 1;
    if (args->hx.count != states)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected %" PRId64 " states, but got %" PRId64,
                         states, args->hx.count);
    if (args->num_layers < 1 || args->num_layers > args->params.count)
        return c10l_fail(C10L_ERROR_RUNTIME, "%" PRId64 " weights do not make %" PRId64 " layers",
                         args->params.count, args->num_layers);
    const int64_t count = args->num_layers * direction_count(args);
    for (int64_t i = 0; i < states; i++) {
        const c10l_tensor *state = args->hx.items[i];
        if (state->ndim != 3 || state->sizes[0] != count || state->sizes[1] != batch)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "expected a state of shape [%" PRId64 ", %" PRId64
                             ", features], not %s",
                             count, batch, c10i_format_shape(state).chars);
    }
    if (args->params.count != count * params_per_direction(args))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "expected %" PRId64 " weights and biases, not %" PRId64,
                         count * params_per_direction(args), args->params.count);
    return C10L_OK;
}

static c10l_tensor *widened(c10l_tensor *tensor) {
    const bool is_half = c10i_is_object(tensor) && c10i_is_half(tensor->dtype);
    return is_half ? c10l_defer(c10l_to(tensor, C10L_FLOAT32)) : tensor;
}

static c10l_status check_optional(const char *name, const c10l_tensor *param, const int64_t *sizes,
                                  int32_t ndim) {
    C10I_TRY(c10i_status_of(param));
    if (param == C10L_NONE || c10i_has_shape(param, sizes, ndim))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must have shape %s, but has %s", name,
                     c10i_format_ints(sizes, ndim).chars, c10i_format_shape(param).chars);
}

static c10l_status load_direction(const layers_args *args, int64_t index, c10l_tensor *input,
                                  direction *layer) {
    const int64_t count = params_per_direction(args);
    c10l_tensor *const *params = args->params.items + index * count;
    c10l_tensor *hidden = c10l_defer(c10l_select(args->hx.items[0], 0, index));
    c10l_tensor *cell = c10l_defer(c10l_select(args->hx.items[args->hx.count - 1], 0, index));
    *layer = (direction){
        .kind = args->kind,
        .reverse = index % direction_count(args) == 1,
        .input_weight = widened(params[0]),
        .hidden_weight = widened(params[1]),
        .input_bias = args->has_biases ? widened(params[2]) : C10L_NONE,
        .hidden_bias = args->has_biases ? widened(params[3]) : C10L_NONE,
        .projection = count % 2 ? widened(params[count - 1]) : C10L_NONE,
        .hidden = widened(hidden),
        .cell = widened(cell),
    };
    c10l_tensor *step = c10l_defer(c10l_narrow(input, 0, 0, args->hx.items[0]->sizes[1]));
    if (!step || !layer->hidden || !layer->cell || !layer->input_weight || !layer->hidden_weight)
        return c10i_pending_failure();
    C10I_TRY(c10i_check_cell(args->kind, step, layer->hidden, layer->cell, layer->input_weight,
                             layer->hidden_weight));
    const int64_t *gates = layer->hidden_weight->sizes;
    const int64_t widths[] = {layer->hidden->sizes[1], layer->cell->sizes[1]};
    C10I_TRY(check_optional("the input's bias", layer->input_bias, gates, 1));
    C10I_TRY(check_optional("the hidden bias", layer->hidden_bias, gates, 1));
    return check_optional("the projection", layer->projection, widths, 2);
}

/* Replaces `*rows` by the layer's output, which it owns like the old one. A scope of its own frees
 * the products of each layer. `states` has the final hidden states, and then the cell states. */
static c10l_status run_layer(const layers_args *args, int64_t number, const runs *all,
                             c10l_tensor **rows, c10l_tensor_list *states) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *input = c10l_defer(*rows), *outputs[2];
    *rows = NULL;
    if (number > 0)
        input = c10l_defer(c10l_dropout(input, args->dropout, args->train));
    C10I_TRY(c10i_status_of(input));
    for (int64_t side = 0; side < direction_count(args); side++) {
        const int64_t index = number * direction_count(args) + side;
        direction layer;
        C10I_TRY(load_direction(args, index, input, &layer));
        C10I_TRY(run_direction(&layer, input, all, &outputs[side]));
        states->items[index] = c10l_retain(layer.hidden);
        states->items[states->count / 2 + index] = c10l_retain(layer.cell);
    }
    *rows = c10l_retain(joined(outputs, direction_count(args), 1));
    return c10i_status_of(*rows);
}

c10l_tensor_list *c10i_recurrent_layers_composite(layers_args *args) {
    C10L_SCOPED(c10l_scope_begin());
    runs all = {0};
    if (find_runs(args, &all) != C10L_OK || check_counts(args, all.batch[0]) != C10L_OK)
        return NULL;
    const int64_t count = args->num_layers * direction_count(args);
    c10l_tensor_list *states = c10l_defer(c10i_tensor_list_new(2 * count));
    c10l_tensor_list *results =
        states ? c10l_defer(c10i_tensor_list_new(1 + args->hx.count)) : NULL;
    if (!results)
        return NULL;
    c10l_tensor *rows = c10l_flatten_dims(widened(args->input), 0, -2);
    for (int64_t number = 0; number < args->num_layers; number++) {
        if (run_layer(args, number, &all, &rows, states) != C10L_OK)
            return NULL;
    }
    c10l_tensor *output = c10l_defer(rows);
    if (args->batch_sizes == C10L_NONE)
        output = c10l_defer(c10l_unflatten(output, 0, args->input->sizes, 2));
    for (int64_t i = 0; i < results->count; i++) {
        c10l_tensor *wide =
            i == 0 ? output : c10l_defer(c10l_stack(states->items + (i - 1) * count, count, 0));
        results->items[i] = c10l_to(wide, args->input->dtype);
        if (!results->items[i])
            return NULL;
    }
    return c10l_retain(results);
}
