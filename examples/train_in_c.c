/* Trains a small network to tell the colour of a point on a chessboard of 4 by 4 squares. */
#include <c10lite/c10lite.h>
#include <stdio.h>

enum { LAYERS = 3, BATCH = 256, STEPS = 1000 };
static const int64_t widths[LAYERS + 1] = {2, 32, 32, 2};

/* A tensor to learn, and Adam's running averages of its gradient and of that squared. */
typedef struct {
    c10l_tensor *value, *mean, *mean_square;
} parameter;

typedef struct {
    parameter weight, bias;
} layer;

/* Every tensor here is deferred to the innermost scope, which releases it. A call that is given
 * NULL fails and keeps the first error, so a chain of calls needs one check, at its end. */
static parameter new_parameter(const int64_t *shape, int64_t ndim, double deviation) {
    c10l_tensor *value = c10l_defer(c10l_normal_sized(0, deviation, shape, ndim));
    c10l_set_requires_grad(value, true);
    return (parameter){value, c10l_defer(c10l_zeros(shape, ndim)),
                       c10l_defer(c10l_zeros(shape, ndim))};
}

/* Random points from -2 to 2, and for each a colour of 0 or 1. */
static void draw_points(int64_t count, c10l_tensor **points, c10l_tensor **colours) {
    *points = c10l_defer(c10l_empty((int64_t[]){count, 2}, 2));
    c10l_uniform_(*points, -2, 2, C10L_DEFAULT_GENERATOR);
    c10l_tensor *squares = c10l_defer(c10l_floor(*points));
    c10l_tensor *sums = c10l_defer(c10l_sum_dims(squares, (int64_t[]){1}, 1, false, C10L_INT64));
    *colours = c10l_defer(c10l_remainder_scalar(sums, C10L_INT(2)));
}

/* From [count, 2] coordinates to [count, 2] logits. */
static c10l_tensor *forward(const layer *network, c10l_tensor *x) {
    for (int i = 0; i < LAYERS; i++) {
        if (i > 0)
            x = c10l_defer(c10l_gelu(x));
        x = c10l_defer(c10l_linear(x, network[i].weight.value, network[i].bias.value));
    }
    return x;
}

/* Takes a step of Adam, and drops the gradient, to which the next backward would otherwise add. */
static c10l_status update(parameter p, int step) {
    C10L_SCOPED(c10l_no_grad_begin());
    const double rate = 0.02 * (STEPS + 1 - step) / STEPS;
    c10l_tensor *grad = c10l_defer(c10l_grad(p.value));
    if (c10l_adam_step_(p.value, p.mean, p.mean_square, grad, step, rate) != C10L_OK)
        return c10l_last_error();
    return c10l_set_grad(p.value, C10L_NONE);
}

static c10l_status train_step(const layer *network, int step, double *loss_value) {
    C10L_SCOPED(c10l_scope_begin()); /* frees this step's tensors, and with them its graph */
    c10l_tensor *points, *colours;
    draw_points(BATCH, &points, &colours);
    c10l_tensor *logits = forward(network, points);
    c10l_tensor *loss = c10l_defer(c10l_cross_entropy(logits, colours));
    if (c10l_backward(loss) != C10L_OK)
        return c10l_last_error();
    for (int i = 0; i < LAYERS; i++) {
        if (update(network[i].weight, step) != C10L_OK || update(network[i].bias, step) != C10L_OK)
            return c10l_last_error();
    }
    return c10l_item_double(loss, loss_value);
}

static c10l_status print_accuracy(const layer *network) {
    C10L_SCOPED(c10l_no_grad_begin());
    c10l_tensor *points, *colours;
    draw_points(10000, &points, &colours);
    c10l_tensor *logits = forward(network, points);
    c10l_tensor *guesses = c10l_defer(c10l_argmax_dim(logits, &(int64_t){1}, false));
    int64_t right;
    if (c10l_item_int64(c10l_defer(c10l_sum(c10l_defer(c10l_eq(guesses, colours)))), &right))
        return c10l_last_error();
    printf("%.1f%% of new points are right\n", 100.0 * (double)right / (double)c10l_numel(colours));
    return C10L_OK;
}

int main(void) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_manual_seed(0);
    layer network[LAYERS];
    for (int i = 0; i < LAYERS; i++) {
        const int64_t shape[] = {widths[i + 1], widths[i]};
        network[i].weight = new_parameter(shape, 2, i == 0 ? 1 : 0.1);
        network[i].bias = new_parameter(shape, 1, 0.1);
    }

    double loss;
    for (int step = 1; step <= STEPS && train_step(network, step, &loss) == C10L_OK; step++) {
        if (step == 1 || step % 100 == 0)
            printf("step %4d  loss %.3f\n", step, loss);
    }
    if (c10l_last_error() != C10L_OK || print_accuracy(network) != C10L_OK) {
        fprintf(stderr, "%s\n", c10l_last_error_message());
        return 1;
    }
    return 0;
}
