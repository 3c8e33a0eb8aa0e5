#include "support/test.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static c10l_value boxed(c10l_tensor *tensor) {
    return (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = tensor};
}

static c10l_value boxed_int(int64_t integer) {
    return (c10l_value){.tag = C10L_TAG_INT, .integer = integer};
}

static c10l_tensor *call_for_tensor(const char *name, const c10l_value *args, int64_t count) {
    c10l_value result;
    const c10l_status status = c10l_op_call(c10l_op_find(name), args, (int32_t)count, &result);
    return status == C10L_OK ? c10l_defer(result.tensor) : NULL;
}

#define CALL(name, ...) call_for_tensor(name, LIST_OF(const c10l_value, __VA_ARGS__))

TEST(a_boxed_call_takes_defaults_and_returns_what_it_wrote) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    CHECK_VALUES(CALL("add", boxed(x), boxed(x)), 0, 2, 4);
    CHECK_VALUES(CALL("aten::add", boxed(x), boxed(x), boxed_int(3)), 0, 4, 8);
    CHECK(CALL("add_", boxed(x), boxed(x)) == x);
    CHECK_VALUES(x, 0, 2, 4);
    CHECK_EQ(c10l_tensor_version(x), 1);

    c10l_value parts;
    CHECK_OK(
        c10l_op_call(c10l_op_find("split"), (c10l_value[]){boxed(x), boxed_int(2)}, 2, &parts));
    CHECK(parts.tag == C10L_TAG_TENSOR_LIST && parts.count == 2);
    CHECK_VALUES(parts.tensors[1], 4);
    c10l_value_clear(&parts);
}

TEST(a_wrong_boxed_argument_is_named) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    CHECK_ERROR(!CALL("add", boxed(x)), C10L_ERROR_TYPE, "add: argument 'other' is missing");
    CHECK_ERROR(!CALL("neg", boxed(x), boxed(x)), C10L_ERROR_TYPE, "at most 1 arguments, but 2");
    CHECK_ERROR(!CALL("unsqueeze", boxed(x), boxed(x)), C10L_ERROR_TYPE,
                "'dim' must be int, not Tensor");
    CHECK_ERROR(!CALL("neg", {.tag = 77}), C10L_ERROR_TYPE, "unknown tag");
    CHECK_ERROR(!CALL("absent", boxed(x)), C10L_ERROR_RUNTIME, "no op named 'absent'");
}

TEST(the_table_describes_each_form) {
    const c10l_schema *schema = c10l_op_schema(c10l_op_find("add_clamp.out"));
    CHECK(strcmp(schema->text, "aten::add_clamp.out(Tensor self, Tensor other, Scalar min, Scalar "
                               "max, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)") == 0);
    CHECK_EQ(schema->params[4].default_value.integer, 1);
    CHECK_EQ(schema->params[5].flags, C10L_PARAM_KEYWORD_ONLY | C10L_PARAM_WRITTEN);
    for (const c10l_op *op = c10l_op_next(NULL); op; op = c10l_op_next(op))
        CHECK(c10l_op_find(c10l_op_schema(op)->name) == op);
}

static char trace[256];

/* Notes its context and the op's name, then passes the call on. */
static c10l_status note_and_pass_on(void *label, const c10l_op *op, c10l_keyset keys,
                                    const c10l_value *args, c10l_value *results) {
    const c10l_schema *schema = c10l_op_schema(op);
    const size_t used = strlen(trace);
    snprintf(trace + used, sizeof trace - used, "%s%s ", (const char *)label,
             schema->name + strlen("aten::"));
    return c10l_op_redispatch(op, keys, args, schema->param_count, results);
}

static void check_trace_of_neg(const char *expected) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2));
    trace[0] = '\0';
    CHECK_VALUES(MADE(c10l_neg(x)), 0, -1);
    if (strcmp(trace, expected) != 0)
        FAIL("the trace is '%s', expected '%s'", trace, expected);
}

TEST(keys_run_from_the_highest_down) {
    allow_lasting_allocations(); /* kernel records are recycled, not freed */
    const c10l_op *neg = c10l_op_find("neg");
    MADE(c10l_register_fallback(C10L_KEY_USER0, note_and_pass_on, "low:", NULL));
    MADE(c10l_register_fallback(C10L_KEY_USER1, note_and_pass_on, "high:", NULL));
    check_trace_of_neg("");

    C10L_SCOPED(c10l_include_keys_begin(C10L_KEY_BIT(C10L_KEY_USER0) |
                                        C10L_KEY_BIT(C10L_KEY_USER1) |
                                        C10L_KEY_BIT(C10L_KEY_USER2)));
    check_trace_of_neg("high:neg low:neg ");
    {
        C10L_SCOPED(c10l_exclude_keys_begin(C10L_KEY_BIT(C10L_KEY_USER1)));
        check_trace_of_neg("low:neg ");
    }
    c10l_registration *own =
        c10l_register_kernel(neg, C10L_KEY_USER0, note_and_pass_on, "own:", NULL);
    check_trace_of_neg("high:neg own:neg ");
    c10l_registration *skip = c10l_register_fallthrough(neg, C10L_KEY_USER0);
    check_trace_of_neg("high:neg ");
    c10l_release(own);
    check_trace_of_neg("high:neg ");
    c10l_release(skip);
    check_trace_of_neg("high:neg low:neg ");
}

TEST(every_kind_of_argument_survives_boxing) {
    allow_lasting_allocations();
    MADE(c10l_register_fallback(C10L_KEY_USER0, note_and_pass_on, "", NULL));
    C10L_SCOPED(c10l_include_keys_begin(C10L_KEY_BIT(C10L_KEY_USER0)));
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(6));
    CHECK_VALUES(MADE(c10l_as_strided(x, INTS(2), INTS(2), (int64_t[]){1})), 1, 3);
    CHECK_VALUES(MADE(c10l_as_strided(x, INTS(2), INTS(2), NULL)), 0, 2);
    CHECK_VALUES(MADE(c10l_clamp(x, NULL, C10L_FLOAT(1.5))), 0, 1, 1.5, 1.5, 1.5, 1.5);
    CHECK_SHAPE(MADE(c10l_squeeze(MADE(c10l_view(x, INTS(1, 6, 1))))), 6);
    CHECK_EQ(c10l_tensor_list_size(MADE(c10l_unbind(x, 0))), 6);
    CHECK(MADE(c10l_to_device(x, C10L_FLOAT32, C10L_CPU, true)) != x);
    CHECK_ERROR(!c10l_gelu_approximate(x, "cosh"), C10L_ERROR_RUNTIME,
                "gelu: approximate must be 'none' or 'tanh', not 'cosh'");
    const c10l_scalar largest = {.kind = C10L_SCALAR_UINT, .integer = -1};
    CHECK_VALUES(MADE(c10l_full(INTS(1), &largest)), 0x1p64);
    CHECK_OK(c10l_fill_(x, C10L_TRUTH(true)));
    CHECK_VALUES(x, 1, 1, 1, 1, 1, 1);
    CHECK_EQ(c10l_use_count(x), 1 + 10); /* each of the views holds its base */
}

static c10l_status give_an_int(void *context, const c10l_op *op, c10l_keyset keys,
                               const c10l_value *args, c10l_value *results) {
    (void)context, (void)op, (void)keys, (void)args;
    results[0] = boxed_int(1);
    return C10L_OK;
}

TEST(a_kernels_mistakes_are_errors) {
    allow_lasting_allocations();
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2));
    MADE(c10l_register_kernel(c10l_op_find("neg"), C10L_KEY_CPU, give_an_int, NULL, NULL));
    CHECK_ERROR(!c10l_neg(x), C10L_ERROR_TYPE,
                "neg: the kernel gave int for result 0, which is Tensor");
    MADE(c10l_register_kernel(c10l_op_find("abs"), C10L_KEY_CPU, note_and_pass_on, "", NULL));
    CHECK_ERROR(!c10l_abs(x), C10L_ERROR_RUNTIME, "abs: the call was passed on with no key left");
    CHECK_ERROR(!c10l_register_fallthrough(c10l_op_find("neg"), C10L_KEY_CPU), C10L_ERROR_VALUE,
                "CPU is a back end");
    CHECK_ERROR(!c10l_register_fallback(12, give_an_int, NULL, NULL), C10L_ERROR_VALUE,
                "12 is not a dispatch key");
}

typedef struct owned_context {
    const c10l_op *op; /* NULL once deleted */
} owned_context;

static c10l_status check_context(void *context, const c10l_op *op, c10l_keyset keys,
                                 const c10l_value *args, c10l_value *results) {
    const c10l_status status = c10l_op_redispatch(op, keys, args, 1, results);
    CHECK(((owned_context *)context)->op == op);
    return status;
}

static void delete_context(void *context) {
    CHECK(((owned_context *)context)->op);
    ((owned_context *)context)->op = NULL;
}

static void *call_until_stopped(void *stop) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_include_keys_begin(C10L_KEY_BIT(C10L_KEY_USER0)));
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(2));
    while (!atomic_load_explicit((atomic_bool *)stop, memory_order_relaxed)) {
        C10L_SCOPED(c10l_scope_begin());
        CHECK_VALUES(MADE(c10l_neg(x)), -2);
        CHECK_VALUES(MADE(c10l_abs(x)), 2);
    }
    return NULL;
}

TEST(registration_races_dispatch) {
    enum { ROUNDS = 20000, CALLERS = 3 };
    static owned_context contexts[ROUNDS];
    allow_lasting_allocations();
    const c10l_op *ops[] = {c10l_op_find("neg"), c10l_op_find("abs")};
    atomic_bool stop = false;
    pthread_t threads[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        CHECK(pthread_create(&threads[i], NULL, call_until_stopped, &stop) == 0);
    for (int i = 0; i < ROUNDS; i++) {
        contexts[i].op = ops[i % 2];
        c10l_registration *registration = c10l_register_kernel(
            ops[i % 2], C10L_KEY_USER0, check_context, &contexts[i], delete_context);
        CHECK(registration);
        c10l_release(registration);
    }
    atomic_store(&stop, true);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < ROUNDS; i++)
        CHECK(!contexts[i].op);
}
