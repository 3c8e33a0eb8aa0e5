/* Symbolic sizes, and their way through a boxed call. */
#include "dispatch/symbols.h"
#include "support/test.h"

#include <string.h>

/* These are deferred, and pass a failure on. */
static c10l_sym_int *number(int64_t value) {
    return c10l_defer(c10l_sym_int_number(value));
}

static c10l_sym_int *named(const char *name, int64_t value) {
    return c10l_defer(c10l_sym_int_named(name, value));
}

static c10l_sym_int *apply(c10l_sym_int *a, c10l_sym_operator operation, c10l_sym_int *b) {
    return c10l_defer(c10l_sym_int_apply(operation, a, b));
}

static bool reads(const c10l_sym_int *size, const char *expected) {
    return strcmp(c10l_string_chars(MADE(c10l_sym_int_to_string(size))), expected) == 0;
}

TEST(an_expression_is_printed_walked_and_evaluated) {
    c10l_sym_int *h = named("h", 7);
    c10l_sym_int *size = apply(apply(number(4), C10L_SYM_MUL, h), C10L_SYM_ADD, number(1));
    CHECK(c10l_sym_int_value(size) == 29 && reads(size, "4*h + 1"));
    CHECK_EQ(c10l_sym_int_operator(size), C10L_SYM_ADD);
    const c10l_sym_int *product = MADE(c10l_sym_int_operand(size, 0));
    CHECK(MADE(c10l_sym_int_operand(product, 1)) == h);
    CHECK(strcmp(c10l_sym_int_name(h), "h") == 0 && *c10l_sym_int_name(size) == '\0');
    CHECK(reads(apply(number(6), C10L_SYM_SUB, number(8)), "-2"));

    const c10l_sym_int *ratio = apply(size, C10L_SYM_FLOOR_DIV, named("w", 2));
    int64_t result = 0;
    CHECK_OK(c10l_sym_int_evaluate(ratio, (const char *[]){"other", "h"}, INTS(0, 10), &result));
    CHECK_EQ(result, 20);
    CHECK_ERROR(c10l_sym_int_evaluate(ratio, (const char *[]){"w"}, INTS(0), &result),
                C10L_ERROR_VALUE, "29//0 divides by zero");
    CHECK(result == 20 && c10l_sym_int_value(ratio) == 14);
}

TEST(what_has_no_number_is_refused) {
    c10l_sym_int *least = named("least", INT64_MIN);
    for (c10l_sym_operator each = C10L_SYM_ADD; each <= C10L_SYM_FLOOR_DIV; each++)
        CHECK_ERROR(!apply(least, each, number(each == C10L_SYM_SUB ? 1 : -1)), C10L_ERROR_VALUE,
                    "does not fit in 64 bits");
    CHECK_EQ(c10l_sym_int_value(MADE(c10l_sym_int_apply(C10L_SYM_MOD, least, number(-1)))), 0);
    CHECK_ERROR(!apply(apply(least, C10L_SYM_MOD, number(0)), C10L_SYM_ADD, least),
                C10L_ERROR_VALUE, "divides by zero");
    CHECK_ERROR(!apply(least, C10L_SYM_NAMED, least), C10L_ERROR_VALUE, "is no operator");
    CHECK_ERROR(!named("", 1), C10L_ERROR_VALUE, "from 1 to 255 bytes");
    CHECK_ERROR(!c10l_sym_int_operand(least, 0), C10L_ERROR_INDEX, "no operand 0");
    const c10l_value single = {.tag = C10L_TAG_INT};
    CHECK_ERROR(!c10l_sym_int_from_value(&single, 1), C10L_ERROR_INDEX, "no item 1");
    CHECK_ERROR(!c10l_sym_int_from_value(&(c10l_value){0}, 0), C10L_ERROR_TYPE, "holds no ints");
}

TEST(depth_and_size_are_bounded) {
    c10l_sym_int *deep = named("n", 0);
    c10l_sym_int *wide = deep;
    for (int depth = 1; depth < C10L_SYM_MAX_DEPTH; depth++)
        deep = apply(deep, C10L_SYM_ADD, number(1));
    CHECK_EQ(c10l_sym_int_value(deep), C10L_SYM_MAX_DEPTH - 1);
    CHECK_ERROR(!apply(deep, C10L_SYM_ADD, number(1)), C10L_ERROR_VALUE, "256 levels");
    for (int terms = 3; terms <= C10L_SYM_MAX_TERMS; terms = 2 * terms + 1)
        wide = apply(wide, C10L_SYM_ADD, wide);
    CHECK(wide);
    CHECK_ERROR(!apply(wide, C10L_SYM_ADD, wide), C10L_ERROR_VALUE, "4096 terms");
}

/* These give back their arguments, but `n` in place of the plain int. The second, which may have a
 * derivative, gives it in place of the list too. */
#define PARAMS "(Tensor x, SymInt n, SymInt[] sizes, int plain)"
static const char with_list[] = "symbols::echo" PARAMS " -> (Tensor, SymInt, SymInt[], int)";
static const char without_list[] = "symbols::echo" PARAMS " -> (Tensor, SymInt, SymInt, int)";
enum { X, N, SIZES, PLAIN, COUNT };

static c10l_tag tags_seen[COUNT];

static c10l_status echo(void *context, const c10l_op *op, c10l_keyset keys, const c10l_value *args,
                        c10l_value *results) {
    (void)context, (void)keys;
    const bool gives_list = c10l_op_schema(op)->results[SIZES].flags & C10L_PARAM_LIST;
    for (int i = 0; i < COUNT; i++)
        tags_seen[i] = args[i].tag;
    results[X] = (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = c10l_clone(args[X].tensor)};
    results[N] =
        (c10l_value){.tag = C10L_TAG_SYM_INT, .sym_int = c10l_sym_int_from_value(&args[N], 0)};
    if (!results[X].tensor || !results[N].sym_int ||
        c10l_value_copy(&results[SIZES], &args[gives_list ? SIZES : N]))
        return c10l_last_error();
    return c10l_value_copy(&results[PLAIN], &args[N]);
}

static const c10l_op *define_echo(const char *schema) {
    allow_lasting_allocations();
    return c10l_registration_op(MADE(c10l_op_define(schema)));
}

static c10l_status call_with_symbols(const c10l_op *op, c10l_tensor *x, c10l_value *results) {
    c10l_sym_int *sizes[] = {apply(named("h", 3), C10L_SYM_MUL, number(2)), number(5)};
    const c10l_value args[] = {
        {.tag = C10L_TAG_TENSOR, .tensor = x},
        {.tag = C10L_TAG_SYM_INT, .sym_int = sizes[0]},
        {.tag = C10L_TAG_SYM_INT_LIST, .count = 2, .sym_ints = sizes},
        {.tag = C10L_TAG_SYM_INT, .sym_int = sizes[1]},
    };
    return c10l_defer(c10l_op_explain(op, args, COUNT)) ? c10l_op_call(op, args, COUNT, results)
                                                        : c10l_last_error();
}

static void clear_all(c10l_value *results) {
    for (int i = 0; i < COUNT; i++)
        c10l_value_clear(&results[i]);
}

static bool symbols_go_and_return(const c10l_op *op, c10l_tensor *x) {
    c10l_value results[COUNT] = {0};
    CHECK_OK(call_with_symbols(op, x, results));
    const bool kept = tags_seen[N] == C10L_TAG_SYM_INT;
    CHECK_EQ(tags_seen[SIZES], kept ? C10L_TAG_SYM_INT_LIST : C10L_TAG_INT_LIST);
    CHECK(reads(MADE(c10l_sym_int_from_value(&results[SIZES], 0)), kept ? "h*2" : "6"));
    CHECK(reads(MADE(c10l_sym_int_from_value(&results[N], 0)), kept ? "h*2" : "6"));
    CHECK_EQ(tags_seen[PLAIN], C10L_TAG_INT);
    CHECK(results[PLAIN].tag == C10L_TAG_INT && results[PLAIN].integer == 6);
    CHECK_EQ(c10l_tensor_device(results[X].tensor), c10l_tensor_device(x));
    clear_all(results);
    return kept;
}

TEST(only_a_kernel_that_asked_for_symbols_gets_them) {
    const c10l_op *op = define_echo(with_list);
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(1));
    MADE(c10l_register_composite(op, echo, NULL, NULL));
    CHECK(!symbols_go_and_return(op, x));
    MADE(c10l_register_composite_symint(op, echo, NULL, NULL));
    CHECK(symbols_go_and_return(op, x));
    MADE(c10l_register_kernel(op, C10L_KEY_CPU, echo, NULL, NULL));
    CHECK(!symbols_go_and_return(op, x));
    MADE(c10l_register_kernel_symint(op, C10L_KEY_CPU, echo, NULL, NULL));
    CHECK(symbols_go_and_return(op, x));
}

TEST(a_caller_that_passes_no_symbols_gets_numbers) {
    const c10l_op *op = define_echo(with_list);
    MADE(c10l_register_kernel_symint(op, C10L_KEY_CPU, echo, NULL, NULL));
    const c10l_value args[] = {
        {.tag = C10L_TAG_TENSOR, .tensor = vector_of(C10L_FLOAT32, REALS(1))},
        {.tag = C10L_TAG_INT, .integer = 4},
        {.tag = C10L_TAG_INT_LIST},
        {.tag = C10L_TAG_SYM_INT, .sym_int = named("taken_as_its_number", 1)},
    };
    c10l_value results[COUNT];
    CHECK_OK(c10l_op_call(op, args, COUNT, results));
    CHECK(results[N].tag == C10L_TAG_INT && results[N].integer == 4);
    clear_all(results);
}

TEST(built_in_ops_take_the_numbers_and_bad_values_are_named) {
    c10l_sym_int *sizes[] = {named("h", 2), number(-1)};
    c10l_value args[] = {{.tag = C10L_TAG_TENSOR, .tensor = counting(C10L_INT64, INTS(4))},
                         {.tag = C10L_TAG_SYM_INT_LIST, .count = 2, .sym_ints = sizes}};
    const c10l_op *view = c10l_op_find("view");
    c10l_value result;
    CHECK_OK(c10l_op_call(view, args, 2, &result));
    CHECK_SHAPE(MADE(result.tensor), 2, 2);
    sizes[1] = NULL;
    CHECK(c10l_op_call(view, args, 2, &result) && strstr(c10l_last_error_message(), "size"));
    CHECK(c10l_value_copy(&result, &args[1]) && result.tag == C10L_TAG_NONE);
    c10l_clear_error();
    args[1].count = -1;
    CHECK_ERROR(c10l_op_call(view, args, 2, &result), C10L_ERROR_TYPE, "'size' has -1 items");
    args[1] = (c10l_value){.tag = C10L_TAG_SYM_INT, .sym_int = sizes[0]};
    CHECK_ERROR(c10l_op_call(view, args, 2, &result), C10L_ERROR_TYPE,
                "'size' must be SymInt[], not SymInt");
    const c10l_value with_alpha[] = {args[0], args[0], args[1]};
    CHECK_OK(c10l_op_call(c10l_op_find("add"), with_alpha, 3, &result));
    CHECK_VALUES(MADE(result.tensor), 0, 3, 6, 9);
}

static c10l_status pass_on(void *context, const c10l_op *op, c10l_keyset keys,
                           const c10l_value *args, c10l_value *results) {
    (void)context;
    return c10l_op_redispatch(op, keys, args, c10l_op_schema(op)->param_count, results);
}

static c10l_status echo_backward(void *context, const c10l_value *args,
                                 const c10l_derivative_args *derivative) {
    (void)context;
    CHECK(args[N].tag == C10L_TAG_INT && args[SIZES].tag == C10L_TAG_INT_LIST);
    derivative->results[0] = c10l_mul_scalar(derivative->given[0], C10L_INT(args[N].integer));
    return derivative->results[0] ? C10L_OK : c10l_last_error();
}

TEST(the_profiler_and_derivatives_pass_symbols_on_but_do_not_ask_for_them) {
    const c10l_op *op = define_echo(without_list);
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(1));
    CHECK_OK(c10l_set_requires_grad(x, true));
    MADE(c10l_register_derivative(op, echo_backward, NULL, NULL));
    C10L_SCOPED(c10l_profile_begin(MADE(c10l_profile_new())));
    CHECK(!c10i_any_kernel_keeps_symbols());
    c10l_registration *kernel = c10l_register_kernel_symint(op, C10L_KEY_CPU, echo, NULL, NULL);
    CHECK(c10i_any_kernel_keeps_symbols() && symbols_go_and_return(op, x));
    c10l_release(kernel);
    CHECK(!c10i_any_kernel_keeps_symbols());
    const c10l_guard mode = c10l_dispatch_mode_begin_symint(echo, NULL, NULL);
    CHECK(c10i_any_kernel_keeps_symbols());
    CHECK_OK(c10l_guard_end(mode));
    CHECK(!c10i_any_kernel_keeps_symbols());
}

TEST(the_cpu_fallback_has_both_forms) {
    const c10l_op *op = define_echo(with_list);
    const c10l_device sim = c10l_device_parse("sim:0");
    const c10l_key key = c10l_device_get_type(sim);
    c10l_tensor *x = MADE(c10l_ones_with(INTS(2), C10L_FLOAT32, sim));
    MADE(c10l_register_kernel_symint(op, C10L_KEY_CPU, echo, NULL, NULL));
    CHECK(!symbols_go_and_return(op, x));
    MADE(c10l_register_fallback_symint(key, c10l_cpu_fallback_symint, NULL, NULL));
    CHECK(symbols_go_and_return(op, x));
    MADE(c10l_register_fallback_symint(key, c10l_cpu_fallback, NULL, NULL));
    CHECK(!symbols_go_and_return(op, x));
    MADE(c10l_register_fallback(key, c10l_cpu_fallback_symint, NULL, NULL));
    CHECK(!symbols_go_and_return(op, x));
}

static c10l_tensor *gradient_by_way_of_symbols(void *op) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_dispatch_mode_begin_symint(pass_on, NULL, NULL));
    c10l_tensor *x = c10l_defer(c10l_ones(INTS(1)));
    c10l_value results[COUNT] = {0};
    if (!c10l_defer(c10l_register_kernel_symint(op, C10L_KEY_CPU, echo, NULL, NULL)) ||
        c10l_set_requires_grad(x, true) || call_with_symbols(op, x, results))
        return NULL;
    CHECK_EQ(results[N].tag, C10L_TAG_SYM_INT);
    const bool failed =
        !c10l_defer(c10l_sym_int_to_string(results[N].sym_int)) || c10l_backward(results[X].tensor);
    clear_all(results);
    return failed ? NULL : c10l_grad(x);
}

static c10l_tensor *echo_a_list(void *op) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_value results[COUNT] = {0};
    if (call_with_symbols(op, c10l_defer(c10l_ones(INTS(1))), results))
        return NULL;
    CHECK_EQ(results[SIZES].tag, C10L_TAG_SYM_INT_LIST);
    c10l_tensor *echoed = c10l_retain(results[X].tensor);
    clear_all(results);
    return echoed;
}

TEST(a_symbolic_list_survives_allocation_failures) {
    const c10l_op *op = define_echo(with_list);
    MADE(c10l_register_kernel_symint(op, C10L_KEY_CPU, echo, NULL, NULL));
    CHECK_SURVIVES_ALLOCATION_FAILURES(echo_a_list, (void *)op);
}

TEST(a_symbolic_call_survives_allocation_failures) {
    const c10l_op *op = define_echo(without_list);
    MADE(c10l_register_derivative(op, echo_backward, NULL, NULL));
    CHECK_VALUES(MADE(gradient_by_way_of_symbols((void *)op)), 6);
    CHECK_SURVIVES_ALLOCATION_FAILURES(gradient_by_way_of_symbols, (void *)op);
    CHECK(!c10i_any_kernel_keeps_symbols());
}
