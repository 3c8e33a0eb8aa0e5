/* Attention's gradients for inputs that a batch shares, and the replay of its dropout. */
#include "autograd/engine.h"
#include "derivatives.h"
#include "device/registry.h"

typedef c10l_native_attention_backward_args backward_args;

enum { QUERY, KEY, VALUE, MASK, INPUT_COUNT };

/* The kernel gives a gradient for each matrix of the batch. Parts of the batch with this many
 * elements of gradients are long enough for all threads, and small beside a model. */
enum { PART_ELEMENTS = 1 << 22 };

c10l_tensor *c10i_summed_over_groups(c10l_tensor *grad, const c10l_tensor *input, bool enable_gqa) {
    if (!grad || !enable_gqa || grad->sizes[grad->ndim - 3] == input->sizes[input->ndim - 3])
        return grad;
    const int64_t sizes[] = {input->sizes[input->ndim - 3], -1};
    c10l_tensor *groups = c10l_defer(c10l_unflatten(grad, -3, sizes, 2));
    return c10l_defer(c10l_sum_dims(groups, &(int64_t){-3}, 1, false, C10L_DTYPE_AUTO));
}

/* Deferred. They have yet to be summed over what was broadcast. */
static c10l_status run_kernel(backward_args args, c10l_tensor **grads) {
    c10l_value results[INPUT_COUNT] = {0};
    C10I_TRY(c10i_call_into(results, C10I_OP_native_attention_backward, &args));
    for (int i = 0; i < INPUT_COUNT; i++)
        grads[i] = c10l_defer(results[i].tensor);
    grads[KEY] = c10i_summed_over_groups(grads[KEY], args.key, args.enable_gqa);
    grads[VALUE] = c10i_summed_over_groups(grads[VALUE], args.value, args.enable_gqa);
    for (int i = 0; i < INPUT_COUNT; i++)
        C10I_TRY(c10i_status_of(grads[i]));
    return C10L_OK;
}

static double matrix_elements(const c10l_tensor *tensor) {
    const int32_t count = (int32_t)c10i_min(tensor->ndim, 2);
    return (double)c10i_product(tensor->sizes + tensor->ndim - count, count);
}

/* Whether the kernel's gradients would take much more memory than the tensors that it is given. */
static bool needs_parts(const backward_args *args) {
    const c10l_tensor *inputs[] = {args->query, args->key, args->value, args->attn_mask};
    const double batch = (double)c10i_product(args->output->sizes, args->output->ndim - 2);
    double given = (double)args->output->numel;
    double made = 0;
    for (int i = 0; i < (args->with_mask_grad ? INPUT_COUNT : MASK); i++) {
        given += (double)inputs[i]->numel;
        made += batch * matrix_elements(inputs[i]);
    }
    return made > 2 * given + PART_ELEMENTS;
}

/* `dim` counts from the end. A tensor that is broadcast along it stays whole. */
static c10l_tensor *part_of(c10l_tensor *tensor, int64_t dim, int64_t start, int64_t length) {
    if (!c10i_is_object(tensor) || tensor->ndim < -dim || tensor->sizes[tensor->ndim + dim] == 1)
        return tensor;
    return c10l_defer(c10l_narrow(tensor, dim, start, length));
}

static c10l_status add_gradients(backward_args args, int64_t first, c10l_tensor *const *totals) {
    if (args.dropout_p > 0) {
        c10l_tensor *state = args.random_state;
        c10l_tensor *position = c10l_defer(c10l_new_full(state, &(int64_t){1}, 1, C10L_INT(first)));
        args.random_state = c10l_defer(c10l_cat((c10l_tensor *[]){state, position}, 2, 0));
    }
    c10l_tensor *grads[INPUT_COUNT];
    C10I_TRY(run_kernel(args, grads));
    for (int i = 0; i < (args.with_mask_grad ? INPUT_COUNT : MASK); i++) {
        C10I_TRY(c10i_status_of(totals[i]));
        C10I_TRY(c10l_add_(totals[i], c10i_sum_to_shape(grads[i], totals[i])));
    }
    return C10L_OK;
}

/* Halves the batch until its gradients fit. It begins at matrix `first` of the whole. */
static c10l_status add_in_parts(backward_args args, int64_t first, c10l_tensor *const *totals) {
    C10L_SCOPED(c10l_scope_begin());
    const c10l_tensor *output = args.output;
    const int32_t last = output->ndim - (args.enable_gqa ? 4 : 3); /* groups of heads stay whole */
    int32_t split = 0;
    while (split <= last && output->sizes[split] == 1)
        split++;
    if (split > last || !needs_parts(&args))
        return add_gradients(args, first, totals);

    const int64_t dim = split - output->ndim;
    const int64_t inner = c10i_product(output->sizes + split + 1, output->ndim - split - 3);
    const int64_t bounds[] = {0, output->sizes[split] / 2, output->sizes[split]};
    for (int half = 0; half < 2; half++) {
        const int64_t start = bounds[half], length = bounds[half + 1] - start;
        backward_args part = args;
        c10l_tensor *sums[INPUT_COUNT];
        c10l_tensor **matrices[] = {&part.grad,  &part.query,  &part.key,
                                    &part.value, &part.output, &part.attn_mask};
        for (int i = 0; i < C10I_COUNT_OF(matrices); i++) {
            *matrices[i] = part_of(*matrices[i], dim, start, length);
            C10I_TRY(c10i_status_of(*matrices[i]));
        }
        part.logsumexp = part_of(part.logsumexp, dim + 1, start, length);
        for (int i = 0; i < INPUT_COUNT; i++)
            sums[i] = part_of(totals[i], dim, start, length);
        C10I_TRY(add_in_parts(part, first + start * inner, sums));
    }
    return C10L_OK;
}

c10l_status c10i_attention_gradients(c10l_tensor **grads, c10l_tensor *grad, c10l_tensor *query,
                                     c10l_tensor *key, c10l_tensor *value, c10l_tensor *output,
                                     c10l_tensor *logsumexp, c10l_tensor *random_state,
                                     c10l_tensor *attn_mask, double dropout_p, bool is_causal,
                                     c10l_optional_float scale, bool enable_gqa,
                                     bool with_mask_grad) {
    const backward_args args = {grad,      query,        key,           value,     output,
                                logsumexp, random_state, attn_mask,     dropout_p, is_causal,
                                scale,     enable_gqa,   with_mask_grad};
    /* Another back end's kernel may not know how to replay the dropout of a part. */
    const bool replays_parts =
        query->device == C10L_CPU || c10i_device_type(query->device) == C10L_DEVICE_TYPE_CUDA;
    if (!needs_parts(&args) || (dropout_p > 0 && !replays_parts))
        return run_kernel(args, grads);
    const c10l_tensor *inputs[] = {query, key, value, attn_mask};
    for (int i = 0; i < (with_mask_grad ? INPUT_COUNT : MASK); i++) {
        grads[i] = c10l_defer(
            c10l_zeros_with(inputs[i]->sizes, inputs[i]->ndim, logsumexp->dtype, query->device));
        C10I_TRY(c10i_status_of(grads[i]));
    }
    return add_in_parts(args, 0, grads);
}

/* What the forward's dropout multiplied each weight by. No generator of the user's takes a draw. */
c10l_tensor *c10i_replayed_dropout(const c10l_tensor *weights, double p,
                                   c10l_tensor *random_state) {
    c10l_tensor *ones =
        c10l_defer(c10l_ones_with(weights->sizes, weights->ndim, weights->dtype, weights->device));
    if (!ones || c10i_device_type(weights->device) == C10L_DEVICE_TYPE_META)
        return ones;
    c10l_generator_state state;
    c10l_generator *generator = c10l_defer(c10l_generator_new(0));
    if (!generator || c10l_tensor_to_data(random_state, &state, C10L_INT64) != C10L_OK ||
        c10l_generator_set_state(generator, &state) != C10L_OK)
        return NULL;
    return c10l_defer(c10l_dropout_with(ones, p, true, generator));
}
