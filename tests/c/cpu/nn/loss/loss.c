/* The losses of classes, and the elementwise ones. */
#include "support/near.h"

#include <math.h>

typedef struct problem {
    c10l_tensor *x;
    c10l_tensor *target;
    c10l_tensor *weight;
    const char *reduction;
} problem;

enum { IGNORED = 1 };
static const double smoothing = 0.25;

static c10l_tensor *cross_entropy(void *context) {
    const problem *p = context;
    return c10l_cross_entropy_with(p->x, p->target, p->weight, IGNORED, p->reduction, smoothing);
}

static c10l_tensor *soft_cross_entropy(void *context) {
    const problem *p = context;
    return c10l_cross_entropy_with(p->x, p->x, p->weight, -100, p->reduction, smoothing);
}

static c10l_tensor *nll_loss(void *context) {
    const problem *p = context;
    return c10l_nll_loss_with(p->x, p->target, p->weight, IGNORED, p->reduction);
}

static c10l_tensor *mse_loss(void *context) {
    const problem *p = context;
    return c10l_mse_loss_with(p->x, p->target, p->reduction, p->weight);
}

static c10l_tensor *l1_loss(void *context) {
    const problem *p = context;
    return c10l_l1_loss_with(p->x, p->target, p->reduction, p->weight);
}

static c10l_tensor *binary_entropy(void *context) {
    const problem *p = context;
    return c10l_binary_cross_entropy_with_logits_with(p->x, p->target, p->weight, p->reduction,
                                                      p->weight);
}

/* The first target is the last class, and the others count down from there. */
static problem classification(c10l_tensor *x, const char *reduction) {
    const int64_t classes = c10l_size(x, 1);
    c10l_tensor *counts = counting(C10L_INT64, INTS(c10l_size(x, 0)));
    c10l_tensor *target =
        MADE(c10l_remainder_scalar(MADE(c10l_bitwise_not(counts)), C10L_INT(classes)));
    c10l_tensor *weight = MADE(c10l_abs(random_tensor(c10l_tensor_dtype(x), &classes, 1)));
    return (problem){x, target, weight, reduction};
}

static void check_class_losses(c10l_tensor *input, double tolerance) {
    problem p = classification(input, "none");
    const double *entropies = values_of(CHECK_SAME_BITS_EVERYWHERE(cross_entropy, &p));
    const double *nll_losses = values_of(CHECK_SAME_BITS_EVERYWHERE(nll_loss, &p));
    const double *x = values_of(input);
    const double *weight = values_of(p.weight);
    const double *targets = values_of(p.target);
    const int64_t classes = c10l_size(input, 1);
    for (int64_t row = 0; row < c10l_size(input, 0); row++, x += classes) {
        const int64_t target = (int64_t)targets[row];
        double sum = 0;
        for (int64_t i = 0; i < classes; i++)
            sum += exp(x[i] - x[0]);
        double entropy = 0;
        for (int64_t i = 0; target != IGNORED && i < classes; i++) {
            const double share = smoothing / (double)classes + (i == target ? 1 - smoothing : 0);
            entropy += share * weight[i] * (x[0] - x[i] + log(sum));
        }
        const double nll = target == IGNORED ? 0 : -x[target] * weight[target];
        check_near(entropies[row], entropy, tolerance * (1 + entropy));
        check_near(nll_losses[row], nll, tolerance * fabs(nll));
    }
}

TEST(class_losses_around_each_tile) {
    static const int64_t shapes[][2] = {{1, 1},    {5, 3},    {3, 15},   {3, 16},
                                        {3, 17},   {33, 64},  {3, 65},   {2, 1023},
                                        {2, 1024}, {2, 1025}, {2500, 7}, {9, 2111}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        check_class_losses(random_tensor(C10L_FLOAT32, shapes[i], 2), 4e-7);
    check_class_losses(MADE(c10l_t(random_tensor(C10L_FLOAT16, INTS(19, 35)))), 5e-4);
    check_class_losses(MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(21, 1001)))), 4e-7);
    check_class_losses(MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(65, 3)))), 4e-7);
    check_class_losses(random_tensor(C10L_BFLOAT16, INTS(3, 1077)), 4e-3);
    check_class_losses(random_tensor(C10L_FLOAT64, INTS(3, 1077)), 1e-14);
}

TEST(elementwise_losses_have_the_same_bits_everywhere) {
    problem p = {random_tensor(C10L_FLOAT32, INTS(37, 301)),
                 MADE(c10l_sigmoid(random_tensor(C10L_FLOAT32, INTS(37, 301)))), C10L_NONE, "none"};
    const double *entropies = values_of(CHECK_SAME_BITS_EVERYWHERE(binary_entropy, &p));
    const double *squares = values_of(CHECK_SAME_BITS_EVERYWHERE(mse_loss, &p));
    const double *x = values_of(p.x);
    const double *target = values_of(p.target);
    for (int64_t i = 0; i < c10l_numel(p.x); i++) {
        const double entropy = log1p(exp(x[i])) - target[i] * x[i];
        const double square = (x[i] - target[i]) * (x[i] - target[i]);
        check_near(entropies[i], entropy, 4e-7 * entropy);
        check_near(squares[i], square, 2e-7 * square);
    }
}

TEST(losses_survive_allocation_failures) {
    c10l_tensor *x = MADE(c10l_t(random_tensor(C10L_FLOAT16, INTS(65, 5))));
    problem p = classification(x, "mean");
    p.target = MADE(c10l_to(p.target, C10L_UINT8));
    CHECK_SURVIVES_ALLOCATION_FAILURES(cross_entropy, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(soft_cross_entropy, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(nll_loss, &p);
    p = (problem){x, x, x, "mean"};
    CHECK_SURVIVES_ALLOCATION_FAILURES(mse_loss, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(l1_loss, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(binary_entropy, &p);
}

TEST(losses_check_their_arguments) {
    problem p = {counting(C10L_FLOAT32, INTS(2, 3)), vector_of(C10L_INT64, REALS(0, 3)), C10L_NONE,
                 "sum"};
    CHECK_ERROR(!cross_entropy(&p), C10L_ERROR_INDEX, "target 3 is out of range for 3 classes");
    CHECK_ERROR(!nll_loss(&p), C10L_ERROR_INDEX, "target 3 is out of range for 3 classes");
    p.reduction = "average";
    CHECK_ERROR(!l1_loss(&p), C10L_ERROR_VALUE, "'average'");
}
