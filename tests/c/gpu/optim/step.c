/* The steps of SGD and Adam on the device. */
#include "gpu/check.h"

#include <math.h>

enum { PARAM, FIRST_STATE, SECOND_STATE, PEAK, GRAD, OPERAND_COUNT };

typedef struct options {
    bool is_adam;
    double momentum; /* or beta1 */
    double dampening;
    double decay;
    bool nesterov;
    bool first_step;
    bool decoupled;
    bool amsgrad;
    bool maximize;
    bool grad_is_param;
} options;

static const options all_options[] = {
    {.momentum = 0.9, .decay = 0.1, .nesterov = true},
    {.is_adam = true, .momentum = 0.9, .decay = 0.1, .amsgrad = true, .maximize = true},
    {0},
    {.momentum = 0.8, .dampening = 0.3, .maximize = true},
    {.momentum = 0.8, .dampening = 0.3, .first_step = true, .grad_is_param = true},
    {.is_adam = true, .momentum = 0.9},
    {.is_adam = true, .momentum = 0.3, .decay = 0.1, .decoupled = true, .grad_is_param = true},
};

/* The result has all that a step may write, and what it may not. */
static c10l_tensor *stepped(c10l_tensor *const *x, const void *context) {
    const options *with = context;
    c10l_tensor *grad = x[with->grad_is_param ? PARAM : GRAD];
    if (with->is_adam)
        CHECK_OK(c10l_adam_step_with_(
            x[PARAM], x[FIRST_STATE], x[SECOND_STATE], with->amsgrad ? x[PEAK] : C10L_NONE, grad, 3,
            0.05, with->momentum, 0.99, 1e-8, with->decay, with->decoupled, with->maximize));
    else
        CHECK_OK(c10l_sgd_step_with_(x[PARAM], x[FIRST_STATE], grad, 0.05, with->momentum,
                                     with->dampening, with->decay, with->nesterov, with->maximize,
                                     with->first_step));
    const int64_t count = c10l_numel(x[PARAM]);
    c10l_tensor *all = MADE(
        c10l_full_with(INTS(GRAD, count), C10L_INT(0), C10L_FLOAT32, c10l_tensor_device(grad)));
    for (int k = 0; k < GRAD; k++)
        CHECK_OK(c10l_copy_(MADE(c10l_select(all, 0, k)), MADE(c10l_flatten(x[k]))));
    return all;
}

static void check_steps(c10l_tensor *const *x, int option_count) {
    CHECK_OK(c10l_abs_(x[SECOND_STATE]));
    for (int i = 0; i < option_count; i++)
        CHECK_LIKE_CPU(0, stepped, &all_options[i], x[0], x[1], x[2], x[3], x[4]);
}

TEST(steps_give_the_bits_of_the_cpu_with_every_option) {
    const double specials[] = {NAN, INFINITY, -INFINITY, 0, 1e-30};
    for (int d = 0; d < COUNT_OF(float_dtypes); d++) {
        c10l_tensor *x[OPERAND_COUNT];
        for (int k = 0; k < OPERAND_COUNT; k++) {
            x[k] = random_tensor(float_dtypes[d], INTS(203));
            for (int i = 0; i < COUNT_OF(specials); i++)
                CHECK_OK(
                    c10l_fill_(MADE(c10l_select(x[k], 0, 8 * k + i)), C10L_FLOAT(specials[i])));
        }
        check_steps(x, COUNT_OF(all_options));
    }
}

TEST(steps_take_any_layout) {
    for (int d = 0; d < COUNT_OF(float_dtypes); d++) {
        const c10l_dtype dtype = float_dtypes[d];
        c10l_tensor *x[OPERAND_COUNT];
        for (int k = 0; k < OPERAND_COUNT; k++)
            x[k] = MADE(c10l_permute(random_tensor(dtype, INTS(5, 7, 3)), INTS(2, 0, 1)));
        check_steps(x, 2);
        x[FIRST_STATE] = MADE(c10l_slice(random_tensor(dtype, INTS(3, 5, 14)), 2, 1, 14, 2));
        x[GRAD] = MADE(c10l_expand(random_tensor(dtype, INTS(5, 1)), INTS(3, 5, 7)));
        check_steps(x, 2);
        for (int k = 0; k < OPERAND_COUNT; k++)
            x[k] = MADE(c10l_narrow(random_tensor(dtype, INTS(50)), 0, k == FIRST_STATE, 49));
        check_steps(x, 2);
        for (int k = 0; k < OPERAND_COUNT; k++)
            x[k] = MADE(c10l_select(x[k], 0, 3));
        check_steps(x, 2);
    }
}

TEST(half_types_take_float32_state) {
    const c10l_dtype halves[] = {C10L_FLOAT16, C10L_BFLOAT16};
    for (int d = 0; d < COUNT_OF(halves); d++) {
        c10l_tensor *x[OPERAND_COUNT];
        for (int k = 0; k < OPERAND_COUNT; k++)
            x[k] = random_tensor(k == PARAM || k == GRAD ? halves[d] : C10L_FLOAT32, INTS(203));
        check_steps(x, COUNT_OF(all_options));
    }
}

TEST(steps_stride_over_the_grid) {
    c10l_tensor *x[OPERAND_COUNT];
    for (int k = 0; k < OPERAND_COUNT; k++)
        x[k] = random_tensor(C10L_FLOAT32, INTS(33003));
    check_steps(x, 2);
}
