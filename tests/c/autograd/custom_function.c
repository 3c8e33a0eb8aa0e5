#include "support/test.h"

static void count_deletion(void *counter) {
    ++*(int *)counter;
}

/* The derivative of a square, from the saved input, in either mode. */
static c10l_status twice_the_input(void *context, const c10l_derivative_args *args) {
    (void)context;
    c10l_tensor *slope = c10l_defer(c10l_mul_scalar(args->saved[0], C10L_INT(2)));
    args->results[0] = c10l_mul(args->given[0], slope);
    return args->results[0] ? C10L_OK : c10l_last_error();
}

static c10l_tensor *custom_square(c10l_tensor *x, int *deletions) {
    c10l_tensor *y = c10l_defer(c10l_square(c10l_defer(c10l_detach(x))));
    const c10l_tensor_list *outputs = c10l_defer(c10l_record_function(&(c10l_custom_function){
        .struct_size = sizeof(c10l_custom_function),
        .name = "Square",
        .backward = twice_the_input,
        .forward = twice_the_input,
        .context = deletions,
        .deleter = count_deletion,
        .inputs = &x,
        .input_count = 1,
        .outputs = &y,
        .output_count = 1,
        .saved = (c10l_tensor *[]){x, y},
        .saved_count = 2,
    }));
    return c10l_defer(c10l_tensor_list_get(outputs, 0));
}

static c10l_tensor *gradient_of_custom_square(void *context) {
    static int deletions;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_clone(context));
    if (c10l_set_requires_grad(x, true) != C10L_OK)
        return NULL;
    c10l_tensor *loss = c10l_defer(c10l_sum(custom_square(x, &deletions)));
    return c10l_backward(loss) == C10L_OK ? c10l_grad(x) : NULL;
}

TEST(a_custom_function_goes_backward) {
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(1, 3));
    CHECK_VALUES(MADE(gradient_of_custom_square(x)), 2, 6);
    CHECK_SURVIVES_ALLOCATION_FAILURES(gradient_of_custom_square, x);
}

TEST(a_custom_function_goes_forward) {
    int deletions = 0;
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(1, 3));
    CHECK_OK(c10l_enter_dual_level());
    CHECK_VALUES(MADE(c10l_tangent(custom_square(MADE(c10l_make_dual(x, x)), &deletions))), 2, 18);
    CHECK_OK(c10l_exit_dual_level());
    CHECK_EQ(deletions, 1);
}

TEST(the_context_goes_with_the_graph_or_with_a_failure) {
    int deletions = 0;
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(1));
    CHECK_OK(c10l_set_requires_grad(x, true));
    {
        C10L_SCOPED(c10l_scope_begin());
        CHECK(c10l_requires_grad(custom_square(x, &deletions)));
        CHECK_EQ(deletions, 0);
    }
    CHECK_EQ(deletions, 1);
    CHECK_ERROR(!c10l_record_function(&(c10l_custom_function){8}), C10L_ERROR_VALUE,
                "struct_size is 8");
    const c10l_custom_function nameless = {sizeof nameless, .context = &deletions,
                                           .deleter = count_deletion};
    CHECK_ERROR(!c10l_record_function(&nameless), C10L_ERROR_VALUE, "name");
    CHECK_EQ(deletions, 2);
}

static c10l_status scaled_exp(void *context, const c10l_op *op, c10l_keyset keys,
                              const c10l_value *args, c10l_value *results) {
    (void)context, (void)op, (void)keys;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *scaled = c10l_defer(c10l_mul_scalar(args[0].tensor, C10L_FLOAT(args[1].real)));
    results[0] = (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = c10l_exp(scaled)};
    return C10L_OK;
}

static c10l_status scaled_exp_backward(void *context, const c10l_value *args,
                                       const c10l_derivative_args *derivative) {
    (void)context;
    c10l_tensor *product = c10l_defer(c10l_mul(derivative->given[0], derivative->saved[0]));
    derivative->results[0] = c10l_mul_scalar(product, C10L_FLOAT(args[1].real));
    return C10L_OK;
}

TEST(a_registered_derivative_outlives_its_registration_and_serves_twice) {
    allow_lasting_allocations();
    int deletions = 0;
    const c10l_op *op = c10l_registration_op(
        MADE(c10l_op_define("test::scaled_exp(Tensor x, float by) -> Tensor")));
    MADE(c10l_register_kernel(op, C10L_KEY_CPU, scaled_exp, NULL, NULL));
    c10l_registration *derivative =
        c10l_register_derivative(op, scaled_exp_backward, &deletions, count_deletion);
    c10l_tensor *x = vector_of(C10L_FLOAT64, REALS(0));
    CHECK_OK(c10l_set_requires_grad(x, true));
    {
        C10L_SCOPED(c10l_scope_begin());
        const c10l_value args[] = {{.tag = C10L_TAG_TENSOR, .tensor = x},
                                   {.tag = C10L_TAG_FLOAT, .real = 3}};
        c10l_value y;
        CHECK_OK(c10l_op_call(op, args, 2, &y));
        MADE(y.tensor);
        c10l_release(derivative);
        const c10l_tensor_list *first =
            MADE(c10l_gradients(&y.tensor, NULL, 1, &x, 1, C10L_CREATE_GRAPH | C10L_RETAIN_GRAPH));
        CHECK_OK(c10l_backward(MADE(c10l_tensor_list_get(first, 0))));
        CHECK_VALUES(MADE(c10l_grad(x)), 9);
        CHECK_EQ(deletions, 0);
    }
    CHECK_EQ(deletions, 1);
    CHECK_ERROR(!c10l_register_derivative(c10l_op_find("add_"), scaled_exp_backward, NULL, NULL),
                C10L_ERROR_VALUE, "writes to an argument");
}
