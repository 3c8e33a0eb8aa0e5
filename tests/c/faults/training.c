/* Whole steps of training, with each allocation failing in turn. */
#include "support/faults.h"

#include <stdio.h>

enum { MAX_PARAMETERS = 8, BATCH = 2, LENGTH = 3, WIDTH = 4, HEADS = 2, CLASSES = 5 };

typedef struct model {
    c10l_tensor *(*loss)(c10l_tensor *const *parameters, const struct model *self);
    c10l_tensor *input;
    c10l_tensor *target;
    c10l_tensor *initial[MAX_PARAMETERS];
    int count;
} model;

static c10l_tensor *new_leaf(c10l_tensor *values) {
    c10l_tensor *leaf = c10l_defer(c10l_clone(values));
    return c10l_set_requires_grad(leaf, true) == C10L_OK ? leaf : NULL;
}

static c10l_tensor *item(const c10l_tensor_list *list, int64_t index) {
    return c10l_defer(c10l_tensor_list_get(list, index));
}

static c10l_tensor *joined(c10l_tensor *const *tensors, int64_t count) {
    c10l_tensor *flat[MAX_PARAMETERS];
    for (int64_t i = 0; i < count; i++)
        flat[i] = c10l_defer(c10l_flatten(c10l_defer(c10l_detach(tensors[i]))));
    return c10l_cat(flat, count, 0);
}

static c10l_status twice_the_input(void *context, const c10l_derivative_args *args) {
    (void)context;
    c10l_tensor *slope = c10l_defer(c10l_mul_scalar(args->saved[0], C10L_INT(2)));
    args->results[0] = c10l_mul(args->given[0], slope);
    return args->results[0] ? C10L_OK : c10l_last_error();
}

static c10l_tensor *custom_square(c10l_tensor *x) {
    c10l_tensor *y = c10l_defer(c10l_square(c10l_defer(c10l_detach(x))));
    const c10l_custom_function square = {
        .struct_size = sizeof square,
        .name = "Square",
        .backward = twice_the_input,
        .forward = twice_the_input,
        .context = c10l_retain(x), /* so that a deleter which does not run shows as a leak */
        .deleter = c10l_release,
        .inputs = &x,
        .input_count = 1,
        .outputs = &y,
        .output_count = 1,
        .saved = &x,
        .saved_count = 1,
    };
    return item(c10l_defer(c10l_record_function(&square)), 0);
}

static c10l_tensor *attend(c10l_tensor *x, c10l_tensor *weight) {
    c10l_tensor *all = c10l_defer(c10l_linear(x, weight, C10L_NONE));
    all = c10l_defer(c10l_view(all, INTS(BATCH, LENGTH, 3 * HEADS, WIDTH / HEADS)));
    const c10l_tensor_list *parts =
        c10l_defer(c10l_chunk(c10l_defer(c10l_transpose(all, 1, 2)), 3, 1));
    c10l_tensor *heads = c10l_defer(c10l_scaled_dot_product_attention_with(
        item(parts, 0), item(parts, 1), item(parts, 2), C10L_NONE, 0, true, NULL, false));
    return c10l_defer(c10l_flatten_dims(c10l_defer(c10l_transpose(heads, 1, 2)), 2, 3));
}

/* The embedding is also the weight of the last layer. */
static c10l_tensor *transformer_loss(c10l_tensor *const *parameters, const model *self) {
    c10l_tensor *x = c10l_defer(c10l_embedding(self->input, parameters[0]));
    c10l_tensor *normal =
        c10l_defer(c10l_layer_norm(x, INTS(WIDTH), parameters[1], parameters[2], 1e-5));
    x = c10l_defer(c10l_add(x, attend(normal, parameters[3])));
    x = c10l_defer(c10l_gelu(x));
    if (c10l_add_(c10l_defer(c10l_select(x, 1, 0)), custom_square(parameters[2])) != C10L_OK)
        return NULL;
    c10l_tensor *logits = c10l_defer(c10l_linear(x, parameters[0], C10L_NONE));
    return c10l_defer(
        c10l_cross_entropy(c10l_defer(c10l_flatten_dims(logits, 0, 1)), self->target));
}

static c10l_tensor *small_values(const int64_t *sizes, int64_t ndim) {
    return MADE(c10l_mul_scalar(random_tensor(C10L_FLOAT32, sizes, ndim), C10L_FLOAT(0.125)));
}

static model transformer(void) {
    c10l_tensor *tokens = vector_of(C10L_INT64, REALS(0, 4, 2, 1, 1, 3));
    return (model){transformer_loss,
                   MADE(c10l_view(tokens, INTS(BATCH, LENGTH))),
                   tokens,
                   {small_values(INTS(CLASSES, WIDTH)), small_values(INTS(WIDTH)),
                    small_values(INTS(WIDTH)), small_values(INTS(3 * WIDTH, WIDTH))},
                   4};
}

static c10l_tensor *convolutional_loss(c10l_tensor *const *parameters, const model *self) {
    c10l_tensor *x = c10l_defer(c10l_conv2d_with(self->input, parameters[0], parameters[1],
                                                 INTS(1, 1), INTS(1, 1), INTS(1, 1), 1));
    c10l_tensor *mean = c10l_defer(c10l_zeros(INTS(WIDTH)));
    c10l_tensor *variance = c10l_defer(c10l_ones(INTS(WIDTH)));
    x = c10l_defer(c10l_batch_norm(x, mean, variance, parameters[2], C10L_NONE, true, 0.1, 1e-5));
    if (c10l_relu_(x) != C10L_OK)
        return NULL;
    x = c10l_defer(c10l_max_pool2d(x, INTS(2, 2)));
    x = c10l_defer(c10l_dropout_with(x, 0.25, true, c10l_defer(c10l_generator_new(1))));
    x = c10l_defer(c10l_conv2d(x, parameters[3]));
    x = c10l_defer(c10l_adaptive_avg_pool2d(x, INTS(1, 1)));
    return c10l_defer(c10l_cross_entropy(c10l_defer(c10l_flatten_dims(x, 1, 3)), self->target));
}

static model convolutional(void) {
    return (model){convolutional_loss,
                   small_values(INTS(BATCH, 1, 6, 6)),
                   vector_of(C10L_INT64, REALS(4, 1)),
                   {small_values(INTS(WIDTH, 1, 3, 3)), small_values(INTS(WIDTH)),
                    small_values(INTS(WIDTH)), small_values(INTS(CLASSES, WIDTH, 2, 2))},
                   4};
}

static c10l_tensor *loss_of_new_leaves(const model *net, c10l_tensor **parameters) {
    for (int i = 0; i < net->count; i++)
        parameters[i] = new_leaf(net->initial[i]);
    return net->loss(parameters, net);
}

static c10l_status scale_by(void *factor, c10l_tensor *grad, c10l_tensor **replacement) {
    *replacement = c10l_mul(grad, factor);
    return *replacement ? C10L_OK : c10l_last_error();
}

static c10l_status clip_gradient(void *parameter) {
    c10l_tensor *grad = c10l_grad(parameter);
    const c10l_status status = c10l_tanh_(grad);
    c10l_release(grad);
    return status;
}

static c10l_status negate_first(void *unused, const c10l_node_hook_args *args) {
    (void)unused;
    args->replacements[0] = c10l_neg(args->output_grads[0]);
    return args->replacements[0] ? C10L_OK : c10l_last_error();
}

static c10l_status negate_first_result(void *unused, const c10l_node_hook_args *args) {
    (void)unused;
    args->replacements[0] = c10l_neg(args->input_grads[0]);
    return args->replacements[0] ? C10L_OK : c10l_last_error();
}

static bool add_posthook(c10l_tensor *tensor) {
    c10l_node *node = c10l_defer(c10l_grad_node(tensor, NULL));
    return node && c10l_defer(c10l_register_node_hook(node, negate_first_result, NULL, NULL));
}

static bool add_prehook(c10l_tensor *tensor) {
    c10l_node *node = c10l_defer(c10l_grad_node(tensor, NULL));
    return node && c10l_defer(c10l_register_node_prehook(node, negate_first, NULL, NULL));
}

static bool add_hooks(c10l_tensor *loss, c10l_tensor *parameter) {
    c10l_tensor *factor = c10l_tensor_from_number(C10L_FLOAT(3));
    return factor && c10l_defer(c10l_register_hook(loss, scale_by, factor, c10l_release)) &&
           c10l_defer(c10l_register_final_hook(parameter, clip_gradient, parameter, NULL)) &&
           add_prehook(loss) && add_prehook(parameter) && add_posthook(loss) &&
           c10l_retain_grad(loss) == C10L_OK;
}

static c10l_status update(c10l_tensor *parameter, bool uses_adam) {
    const c10l_guard no_grad = c10l_no_grad_begin();
    if (!no_grad)
        return c10l_last_error();
    C10L_SCOPED(no_grad);
    c10l_tensor *grad = c10l_defer(c10l_grad(parameter));
    c10l_tensor *mean = c10l_defer(c10l_zeros_like(parameter));
    if (uses_adam)
        return c10l_adam_step_(parameter, mean, c10l_defer(c10l_zeros_like(mean)), grad, 1, 0.1);
    return c10l_sgd_step_with_(parameter, mean, grad, 0.1, 0.9, 0, 0.01, true, false, true);
}

/* It goes backward twice, so that gradients are both stored and added to. */
static c10l_tensor *train(void *context) {
    const model *net = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *parameters[MAX_PARAMETERS] = {0};
    c10l_tensor *loss = loss_of_new_leaves(net, parameters);
    if (!add_hooks(loss, parameters[0]) ||
        c10l_backward_with(&loss, NULL, 1, NULL, 0, C10L_RETAIN_GRAPH) || c10l_backward(loss))
        return NULL;
    for (int i = 0; i < net->count; i++) {
        if (update(parameters[i], i % 2) != C10L_OK)
            return NULL;
    }
    return joined(parameters, net->count);
}

/* The gradients of a penalty on the first parameter's gradient. */
static c10l_tensor *differentiate_twice(void *context) {
    const model *net = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *parameters[MAX_PARAMETERS] = {0};
    c10l_tensor *loss = loss_of_new_leaves(net, parameters);
    const c10l_tensor_list *first = c10l_defer(
        c10l_gradients(&loss, NULL, 1, parameters, 1, C10L_CREATE_GRAPH | C10L_RETAIN_GRAPH));
    if (c10l_backward(c10l_defer(c10l_sum(c10l_defer(c10l_square(item(first, 0)))))) != C10L_OK)
        return NULL;
    for (int i = 0; i < net->count; i++)
        parameters[i] = c10l_defer(c10l_grad(parameters[i]));
    return joined(parameters, net->count);
}

static c10l_tensor *differentiate_forward(void *context) {
    const model *net = context;
    C10L_SCOPED(c10l_scope_begin());
    if (c10l_enter_dual_level() != C10L_OK)
        return NULL;
    c10l_tensor *duals[MAX_PARAMETERS];
    for (int i = 0; i < net->count; i++)
        duals[i] = c10l_defer(c10l_make_dual(net->initial[i], net->initial[i]));
    c10l_tensor *tangent = c10l_tangent(net->loss(duals, net));
    CHECK_OK(c10l_exit_dual_level());
    CHECK(tangent != C10L_NONE && (!tangent || !c10l_requires_grad(tangent)));
    return tangent;
}

TEST(a_transformer_trains) {
    model net = transformer();
    CHECK_SURVIVES_ALLOCATION_FAILURES(train, &net);
}

TEST(a_convolutional_model_trains) {
    model net = convolutional();
    CHECK_SURVIVES_ALLOCATION_FAILURES(train, &net);
}

static c10l_status pack_negated(void *context, c10l_tensor *tensor, void **packed) {
    (void)context;
    *packed = c10l_neg(tensor);
    return *packed ? C10L_OK : c10l_last_error();
}

static c10l_status unpack_negated(void *context, void *packed, c10l_tensor **tensor) {
    return pack_negated(context, packed, (void **)tensor);
}

static c10l_status describe_place(void *context, char *place, size_t size) {
    snprintf(place, size, "%s", (const char *)context);
    return C10L_OK;
}

static void ignore_warning(const char *message) {
    (void)message;
}

static c10l_tensor *train_with_every_setting(void *context) {
    enum { COUNT = 7 };
    c10l_guard guards[COUNT] = {c10l_autocast_begin(C10L_DEVICE_TYPE_CPU, true, C10L_BFLOAT16)};
    guards[1] =
        guards[0] ? c10l_saved_tensor_hooks_begin(pack_negated, unpack_negated, NULL, NULL) : 0;
    guards[2] = guards[1] ? c10l_anomaly_detection_begin(true, true) : 0;
    guards[3] = guards[2] ? c10l_view_replay_begin(true) : 0;
    guards[4] = guards[3] ? c10l_exec_group_begin(c10l_exec_group_new()) : 0;
    guards[5] = guards[4] ? c10l_grad_layout_policy_begin(false) : 0;
    guards[6] = guards[5] ? c10l_default_device_begin(C10L_CPU) : 0;
    c10l_tensor *result = guards[COUNT - 1] ? train(context) : NULL;
    for (int i = 0; i < COUNT && guards[i]; i++)
        CHECK_OK(c10l_guard_end(guards[i]));
    return result;
}

TEST(a_transformer_trains_under_autocast_hooks_and_anomaly_detection) {
    model net = transformer();
    c10l_set_anomaly_tracer(describe_place, "here");
    c10l_set_warning_handler(ignore_warning);
    CHECK_SURVIVES_ALLOCATION_FAILURES(train_with_every_setting, &net);
    c10l_set_warning_handler(NULL);
    c10l_set_anomaly_tracer(NULL, NULL);
}

TEST(both_models_have_second_derivatives) {
    model nets[] = {transformer(), convolutional()};
    CHECK_SURVIVES_ALLOCATION_FAILURES(differentiate_twice, &nets[0]);
    CHECK_SURVIVES_ALLOCATION_FAILURES(differentiate_twice, &nets[1]);
}

TEST(both_models_run_in_forward_mode) {
    model nets[] = {transformer(), convolutional()};
    CHECK_SURVIVES_ALLOCATION_FAILURES(differentiate_forward, &nets[0]);
    CHECK_SURVIVES_ALLOCATION_FAILURES(differentiate_forward, &nets[1]);
}

typedef struct graph {
    c10l_tensor *loss;
    c10l_tensor *parameters[MAX_PARAMETERS];
    int count;
} graph;

static c10l_tensor *go_backward_again(void *context) {
    const graph *kept = context;
    C10L_SCOPED(c10l_scope_begin());
    const c10l_status status = c10l_backward_with(&kept->loss, NULL, 1, NULL, 0, C10L_RETAIN_GRAPH);
    c10l_tensor *grads[MAX_PARAMETERS];
    for (int i = 0; i < kept->count; i++) {
        grads[i] = c10l_defer(c10l_grad(kept->parameters[i]));
        CHECK_OK(c10l_set_grad(kept->parameters[i], C10L_NONE));
    }
    return status == C10L_OK ? joined(grads, kept->count) : NULL;
}

TEST(a_graph_serves_again_after_a_backward_that_failed) {
    const model net = transformer();
    graph kept = {.count = net.count};
    kept.loss = loss_of_new_leaves(&net, kept.parameters);
    CHECK_SURVIVES_ALLOCATION_FAILURES(go_backward_again, &kept);
}

/* Gives y = x * x, or with x[0] * y[0] written through a view, and then its derivative in a mode.
 * A failed write is made again, which is only right if it has changed nothing. */
static c10l_tensor *derivative_after_write(c10l_tensor *x, bool is_forward, fault planned,
                                           bool *was_reached) {
    c10l_tensor *y = MADE(c10l_mul(x, x));
    c10l_tensor *part = MADE(c10l_narrow(y, 0, 0, 1));
    c10l_tensor *factor = MADE(c10l_narrow(x, 0, 0, 1));
    fault_begin(planned);
    const c10l_status status = c10l_mul_(part, factor);
    *was_reached = fault_end();
    if (status != C10L_OK) {
        CHECK_ERROR(true, C10L_ERROR_OUT_OF_MEMORY, "mul_");
        CHECK_VALUES(y, 4, 9);
        CHECK_OK(c10l_mul_(part, factor));
    }
    c10l_clear_error();
    CHECK_VALUES(y, 8, 9);
    if (is_forward)
        return MADE(c10l_tangent(y));
    CHECK_OK(c10l_backward(MADE(c10l_sum(y))));
    return MADE(c10l_grad(x));
}

TEST(a_failed_write_changes_neither_values_nor_derivatives) {
    CHECK_OK(c10l_enter_dual_level());
    for (int is_forward = 0; is_forward <= 1; is_forward++) {
        bool was_reached = true;
        for (fault planned = {FAULT_ALLOCATION}; was_reached; planned.after++) {
            c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(2, 3));
            x = is_forward ? MADE(c10l_make_dual(x, MADE(c10l_ones_like(x)))) : new_leaf(x);
            CHECK_VALUES(derivative_after_write(x, is_forward, planned, &was_reached), 12, 6);
            CHECK(was_reached || planned.after > 0);
        }
    }
    CHECK_OK(c10l_exit_dual_level());
}
