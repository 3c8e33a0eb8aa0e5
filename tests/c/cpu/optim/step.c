/* The fused steps of SGD and Adam, against their formulas in double precision. */
#include "support/near.h"

enum { PARAM, FIRST_STATE, SECOND_STATE, THIRD_STATE, TENSOR_COUNT };
enum { STEPS = 3, ROWS = 131, COLUMNS = 267 };
typedef enum layout { PLAIN, TRANSPOSED, SPACED, LAYOUT_COUNT } layout;

/* A few steps from a given start. Tensor k has layout `first_layout + k * layout_step`. */
typedef struct problem {
    bool is_adam;
    bool variant; /* every option the other way */
    c10l_tensor *start;
    c10l_tensor *grad;
    int first_layout;
    int layout_step;
} problem;

/* Deferred zeros like the matrix. */
static c10l_tensor *zeros_in_layout(c10l_tensor *like, layout kind) {
    const int64_t rows = c10l_size(like, 0);
    const int64_t columns = c10l_size(like, 1);
    const int64_t strides[][2] = {{columns, 1}, {1, rows}, {2 * columns + 1, 2}};
    c10l_tensor *memory = c10l_defer(c10l_new_zeros(like, INTS(rows * (2 * columns + 1))));
    return c10l_defer(c10l_as_strided(memory, INTS(rows, columns), strides[kind], 2, NULL));
}

static c10l_status take_step(const problem *p, c10l_tensor *const *t, int64_t step) {
    if (p->is_adam)
        return c10l_adam_step_with_(
            t[PARAM], t[FIRST_STATE], t[SECOND_STATE], p->variant ? t[THIRD_STATE] : C10L_NONE,
            p->grad, step, 0.1, p->variant ? 0.25 : 0.9, 0.5, 0.125, 0.5, p->variant, p->variant);
    return c10l_sgd_step_with_(t[PARAM], t[FIRST_STATE], p->grad, 0.1, 0.75, p->variant ? 0 : 0.25,
                               0.5, p->variant, p->variant, step == 1);
}

/* Gives the parameter and its state, stacked. */
static c10l_tensor *train(void *context) {
    const problem *p = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *t[TENSOR_COUNT];
    for (int k = 0; k < TENSOR_COUNT; k++)
        t[k] = zeros_in_layout(p->start, (p->first_layout + k * p->layout_step) % LAYOUT_COUNT);
    c10l_status status = c10l_copy_(t[PARAM], p->start);
    for (int64_t step = 1; step <= STEPS && status == C10L_OK; step++)
        status = take_step(p, t, step);
    return status == C10L_OK ? c10l_stack(t, TENSOR_COUNT, 0) : NULL;
}

static void expect_sgd(bool variant, double grad, double *x) {
    for (int step = 1; step <= STEPS; step++) {
        const double g = (variant ? -grad : grad) + 0.5 * x[PARAM];
        x[FIRST_STATE] = step == 1 ? g : 0.75 * x[FIRST_STATE] + (variant ? 1 : 0.75) * g;
        x[PARAM] -= 0.1 * (variant ? g + 0.75 * x[FIRST_STATE] : x[FIRST_STATE]);
    }
}

static void expect_adam(bool variant, double grad, double *x) {
    const double beta1 = variant ? 0.25 : 0.9;
    for (int step = 1; step <= STEPS; step++) {
        const double g = variant ? -grad : grad + 0.5 * x[PARAM];
        x[FIRST_STATE] = beta1 * x[FIRST_STATE] + (1 - beta1) * g;
        x[SECOND_STATE] = 0.5 * x[SECOND_STATE] + 0.5 * g * g;
        if (variant) {
            x[PARAM] *= 0.95;
            x[THIRD_STATE] = fmax(x[THIRD_STATE], x[SECOND_STATE]);
        }
        const double square = x[variant ? THIRD_STATE : SECOND_STATE] / (1 - pow(0.5, step));
        x[PARAM] -= 0.1 * x[FIRST_STATE] / (1 - pow(beta1, step)) / (sqrt(square) + 0.125);
    }
}

static c10l_tensor *check_training(problem p, double tolerance) {
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(train, &p);
    const double *actual = values_of(result);
    const double *start = values_of(p.start);
    const double *grad = values_of(p.grad);
    const int64_t count = c10l_numel(p.start);
    for (int64_t i = 0; i < count; i++) {
        double x[TENSOR_COUNT] = {start[i]};
        (p.is_adam ? expect_adam : expect_sgd)(p.variant, grad[i], x);
        for (int k = 0; k < TENSOR_COUNT; k++)
            check_near(actual[k * count + i], x[k], tolerance * (4 + fabs(x[k])));
    }
    return result;
}

static problem problem_of(int kind, c10l_dtype dtype, int64_t rows, int64_t columns) {
    return (problem){kind & 1, kind & 2, random_tensor(dtype, INTS(rows, columns)),
                     random_tensor(dtype, INTS(rows, columns))};
}

TEST(steps_follow_their_formulas_in_every_dtype_and_layout) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT64, C10L_FLOAT16, C10L_BFLOAT16};
    const double tolerances[] = {4e-7, 1e-15, 2e-3, 2e-2};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int kind = 0; kind < 4; kind++) {
            C10L_SCOPED(c10l_scope_begin());
            problem p = problem_of(kind, dtypes[d], ROWS, COLUMNS);
            c10l_tensor *plain = check_training(p, tolerances[d]);
            for (p.first_layout = 1; p.first_layout < LAYOUT_COUNT; p.first_layout++) {
                p.layout_step = (kind + d + p.first_layout) % LAYOUT_COUNT;
                CHECK(same_bits(MADE(train(&p)), plain));
            }
        }
    }
}

TEST(a_float16_parameter_takes_float32_state) {
    c10l_tensor *param = vector_of(C10L_FLOAT16, REALS(0));
    c10l_tensor *mean = vector_of(C10L_FLOAT32, REALS(0));
    c10l_tensor *square = vector_of(C10L_FLOAT32, REALS(0));
    CHECK_OK(c10l_adam_step_(param, mean, square, vector_of(C10L_FLOAT16, REALS(1e-3)), 1, 1e-3));
    CHECK_OK(c10l_adam_step_(param, mean, square, vector_of(C10L_FLOAT16, REALS(0)), 2, 1e-3));
    check_near(values_of(param)[0], -0.00167, 2e-6);
    CHECK_ERROR(c10l_sgd_step_(param, mean, 1), C10L_ERROR_RUNTIME, "grad has dtype float32");
}

TEST(steps_around_each_vector) {
    for (int64_t length = 1; length <= 33; length++)
        check_training(problem_of((int)length % 4, C10L_FLOAT32, 1, length), 4e-7);
}

TEST(steps_take_an_expanded_gradient) {
    for (int kind = 0; kind < 4; kind++) {
        problem p = problem_of(kind, C10L_FLOAT32, 37, 45);
        p.grad = MADE(c10l_expand(random_tensor(C10L_FLOAT32, INTS(37, 1)), INTS(37, 45)));
        check_training(p, 4e-7);
    }
}

TEST(steps_allocate_nothing) {
    problem p = problem_of(3, C10L_FLOAT16, 9, 5);
    p.layout_step = 1;
    CHECK_SURVIVES_ALLOCATION_FAILURES(train, &p);
    c10l_tensor *param = zeros_in_layout(p.start, SPACED);
    fail_allocation_after(0);
    const c10l_status status = c10l_sgd_step_(param, p.grad, 1);
    fail_allocation_after(-1);
    CHECK_OK(status);
}

TEST(the_short_forms_have_the_usual_defaults) {
    c10l_tensor *param = vector_of(C10L_FLOAT64, REALS(1, 2));
    c10l_tensor *grad = vector_of(C10L_FLOAT64, REALS(2, -4));
    CHECK_OK(c10l_sgd_step_(param, grad, 0.25));
    CHECK_VALUES(param, 0.5, 3);

    c10l_tensor *mean = MADE(c10l_zeros_like(param));
    c10l_tensor *square = MADE(c10l_zeros_like(param));
    CHECK_OK(c10l_adam_step_(param, mean, square, grad, 1, 0.5));
    check_near(values_of(param)[0], 0.5 - 0.5 * 2 / (2 + 1e-8), 1e-15);
    check_near(values_of(mean)[1], -0.4, 1e-15);
    check_near(values_of(square)[1], 0.016, 1e-15);
}

TEST(a_first_step_ignores_what_the_buffer_held) {
    c10l_tensor *param = vector_of(C10L_FLOAT32, REALS(1, INFINITY));
    c10l_tensor *buffer = vector_of(C10L_FLOAT32, REALS(NAN, 7));
    c10l_tensor *grad = vector_of(C10L_FLOAT32, REALS(2, 4));
    CHECK_OK(c10l_sgd_step_with_(param, buffer, grad, 1, 0.5, 0.5, 0, false, false, true));
    CHECK_VALUES(buffer, 2, 4);
    CHECK_VALUES(param, -1, INFINITY);
}

TEST(the_running_maximum_keeps_nan) {
    for (int wide = 0; wide < 2; wide++) {
        const c10l_dtype dtype = wide ? C10L_FLOAT64 : C10L_FLOAT32;
        c10l_tensor *peak = vector_of(dtype, REALS(NAN, 9, 9, 1));
        c10l_tensor *grad = vector_of(dtype, REALS(2, NAN, 2, 2));
        CHECK_OK(c10l_adam_step_with_(MADE(c10l_zeros_like(peak)), MADE(c10l_zeros_like(peak)),
                                      MADE(c10l_zeros_like(peak)), peak, grad, 1, 1, 0, 0, 0, 0,
                                      false, false));
        CHECK(same_bits(peak, vector_of(dtype, REALS(NAN, NAN, 9, 4))));
    }
}

TEST(the_gradient_may_be_the_parameter) {
    c10l_tensor *param = vector_of(C10L_FLOAT32, REALS(4, -8));
    CHECK_OK(c10l_sgd_step_(param, param, 0.25));
    CHECK_VALUES(param, 3, -6);
}

TEST(a_step_counts_its_writes_and_needs_grad_mode_off) {
    c10l_tensor *param = vector_of(C10L_FLOAT32, REALS(1, 2));
    c10l_tensor *mean = MADE(c10l_zeros_like(param));
    c10l_tensor *square = MADE(c10l_zeros_like(param));
    c10l_tensor *grad = MADE(c10l_ones_like(param));
    CHECK_OK(c10l_set_requires_grad(param, true));
    CHECK_ERROR(c10l_adam_step_(param, mean, square, grad, 1, 1), C10L_ERROR_RUNTIME, "no_grad");
    CHECK_VALUES(mean, 0, 0);

    c10l_tensor *const all[] = {param, mean, square, grad};
    int64_t before[COUNT_OF(all)];
    for (int k = 0; k < COUNT_OF(all); k++)
        before[k] = c10l_tensor_version(all[k]);
    C10L_SCOPED(c10l_no_grad_begin());
    CHECK_OK(c10l_adam_step_(param, mean, square, grad, 1, 1));
    for (int k = 0; k < COUNT_OF(all); k++)
        CHECK_EQ(c10l_tensor_version(all[k]) - before[k], all[k] != grad);
}

TEST(steps_refuse_bad_tensors_before_writing) {
    c10l_tensor *memory = counting(C10L_FLOAT32, INTS(4));
    c10l_tensor *param = MADE(c10l_narrow(memory, 0, 0, 3));
    c10l_tensor *shifted = MADE(c10l_narrow(memory, 0, 1, 3));
    c10l_tensor *mean = MADE(c10l_zeros_like(param));
    c10l_tensor *grad = MADE(c10l_ones_like(param));
    c10l_tensor *expanded = MADE(c10l_expand(counting(C10L_FLOAT32, INTS(1)), INTS(3)));
    const struct {
        c10l_tensor *square;
        const char *text;
    } cases[] = {
        {memory, "exp_avg_sq has shape"},
        {counting(C10L_FLOAT64, INTS(3)), "exp_avg_sq has dtype float64"},
        {mean, "exp_avg and exp_avg_sq lie in overlapping memory"},
        {shifted, "param and exp_avg_sq lie in overlapping memory"},
        {expanded, "the elements of exp_avg_sq"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        CHECK_ERROR(c10l_adam_step_(param, mean, cases[i].square, grad, 1, 1), C10L_ERROR_RUNTIME,
                    cases[i].text);
    CHECK_ERROR(c10l_sgd_step_(param, shifted, 1), C10L_ERROR_RUNTIME, "param and grad lie in");
    CHECK_ERROR(c10l_sgd_step_(param, memory, 1), C10L_ERROR_RUNTIME, "grad has shape");
    CHECK_ERROR(c10l_sgd_step_(param, C10L_NONE, 1), C10L_ERROR_TYPE, "'grad'");
    c10l_tensor *integers = counting(C10L_INT64, INTS(3));
    CHECK_ERROR(c10l_sgd_step_(integers, integers, 1), C10L_ERROR_NOT_IMPLEMENTED, "int64");
    CHECK_VALUES(memory, 0, 1, 2, 3);
    CHECK_VALUES(mean, 0, 0, 0);
}

TEST(steps_refuse_numbers_out_of_range) {
    c10l_tensor *p = counting(C10L_FLOAT32, INTS(2));
    c10l_tensor *m = MADE(c10l_zeros_like(p));
    c10l_tensor *v = MADE(c10l_zeros_like(p));
    c10l_tensor *g = MADE(c10l_ones_like(p));
    const char *const sgd_names[] = {"lr", "momentum", "dampening", "weight_decay"};
    for (int i = 0; i < COUNT_OF(sgd_names); i++) {
        double x[] = {1, 0.5, 0, 0};
        x[i] = i % 2 ? -1 : NAN;
        CHECK_ERROR(c10l_sgd_step_with_(p, m, g, x[0], x[1], x[2], x[3], false, false, false),
                    C10L_ERROR_VALUE, sgd_names[i]);
    }
    const char *const adam_names[] = {"lr", "beta1", "beta2", "eps", "weight_decay"};
    for (int i = 0; i < COUNT_OF(adam_names); i++) {
        double x[] = {1, 0.5, 0.5, 0, 0};
        x[i] = (double[]){INFINITY, 1, -0.5, -1, NAN}[i];
        CHECK_ERROR(c10l_adam_step_with_(p, m, v, C10L_NONE, g, 1, x[0], x[1], x[2], x[3], x[4],
                                         false, false),
                    C10L_ERROR_VALUE, adam_names[i]);
    }
    CHECK_ERROR(c10l_adam_step_(p, m, v, g, 0, 1), C10L_ERROR_VALUE, "step counts from 1");
    CHECK_ERROR(c10l_sgd_step_with_(p, m, g, 1, 0.5, 0.5, 0, true, false, false), C10L_ERROR_VALUE,
                "nesterov");
    CHECK_ERROR(c10l_sgd_step_with_(p, C10L_NONE, g, 1, 0.5, 0, 0, false, false, false),
                C10L_ERROR_VALUE, "needs a momentum_buffer");
    CHECK_VALUES(p, 0, 1);
}
