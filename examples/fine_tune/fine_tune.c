/* Trains an exported classifier: fine_tune MODEL.pt2 DATA.safetensors WEIGHTS.safetensors
 *
 * The data has "inputs", with a row for each example, and their classes as "labels". */
#include <c10lite/c10lite.h>
#include <stdio.h>

enum { BATCH = 32, STEPS = 100 };
static const double learning_rate = 0.05;

/* Takes a step of SGD, and drops the gradient, to which the next backward would otherwise add. */
static c10l_status update(c10l_tensor *parameter) {
    C10L_SCOPED(c10l_no_grad_begin());
    c10l_tensor *grad = c10l_defer(c10l_grad(parameter));
    if (grad == C10L_NONE) /* it was frozen before the export */
        return C10L_OK;
    if (c10l_sgd_step_(parameter, grad, learning_rate) != C10L_OK)
        return c10l_last_error();
    return c10l_set_grad(parameter, C10L_NONE);
}

/* A call that is given NULL fails and keeps the first error, so one check serves for a chain. */
static c10l_status train_step(c10l_session *session, c10l_tensor *inputs, c10l_tensor *labels,
                              double *loss_value) {
    C10L_SCOPED(c10l_scope_begin()); /* frees this step's tensors, and with them its graph */
    c10l_tensor *rows = c10l_defer(c10l_randint(0, c10l_numel(labels), (int64_t[]){BATCH}, 1));
    c10l_tensor *batch = c10l_defer(c10l_index_select(inputs, 0, rows));
    const c10l_tensor_list *outputs = c10l_defer(c10l_session_run(session, &batch, 1));
    c10l_tensor *logits = c10l_defer(c10l_tensor_list_get(outputs, 0));
    c10l_tensor *classes = c10l_defer(c10l_index_select(labels, 0, rows));
    c10l_tensor *loss = c10l_defer(c10l_cross_entropy(logits, classes));
    const c10l_tensor_list *parameters = c10l_defer(c10l_session_parameters(session));
    if (!parameters || c10l_backward(loss) != C10L_OK)
        return c10l_last_error();
    for (int64_t i = 0; i < c10l_tensor_list_size(parameters); i++) {
        if (update(c10l_tensor_list_items(parameters)[i]) != C10L_OK)
            return c10l_last_error();
    }
    return c10l_item_double(loss, loss_value);
}

static c10l_status fine_tune(const char *model, const char *data, const char *weights) {
    C10L_SCOPED(c10l_scope_begin());
    const c10l_program_options options = {.struct_size = sizeof options, .trainable = true};
    c10l_program *program = c10l_defer(c10l_program_load_with(model, &options));
    c10l_session *session = c10l_defer(c10l_session_new(program));
    const c10l_safetensors *file = session ? c10l_defer(c10l_safetensors_open(data)) : NULL;
    c10l_tensor *inputs = c10l_defer(c10l_safetensors_tensor(file, "inputs"));
    c10l_tensor *labels = c10l_defer(c10l_safetensors_tensor(file, "labels"));
    if (!inputs || !labels)
        return c10l_last_error();
    for (int step = 1; step <= STEPS; step++) {
        double loss = 0;
        if (train_step(session, inputs, labels, &loss) != C10L_OK)
            return c10l_last_error();
        if (step == 1 || step % 10 == 0)
            printf("step %3d  loss %.3f\n", step, loss);
    }
    return c10l_session_save_weights(session, weights);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: fine_tune MODEL.pt2 DATA.safetensors WEIGHTS.safetensors\n", stderr);
        return 1;
    }
    c10l_manual_seed(0);
    if (fine_tune(argv[1], argv[2], argv[3]) != C10L_OK) {
        fprintf(stderr, "%s\n", c10l_last_error_message());
        return 1;
    }
    return 0;
}
