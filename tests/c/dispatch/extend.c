/* Ops defined at run time, modes, explain and the profiler. */
#include "support/gate.h"
#include "support/test.h"

#include <sched.h>
#include <string.h>

/* results = (x * by, by), or with a context the error that it names. */
static c10l_status scale(void *context, const c10l_op *op, c10l_keyset keys, const c10l_value *args,
                         c10l_value *results) {
    (void)op, (void)keys;
    c10l_tensor *scaled = c10l_mul_scalar(args[0].tensor, C10L_FLOAT(args[1].real));
    if (!scaled)
        return c10l_last_error();
    results[0] = (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = scaled};
    results[1] = args[1];
    return context ? c10l_set_error(C10L_ERROR_VALUE, context) : C10L_OK;
}

static const char scale_schema[] = "test::scale(Tensor x, *, float by=2) -> (Tensor, float)";

static c10l_tensor *call_scale(const c10l_op *op, c10l_tensor *x) {
    c10l_value results[2];
    const c10l_status status =
        c10l_op_call(op, &(c10l_value){.tag = C10L_TAG_TENSOR, .tensor = x}, 1, results);
    CHECK(status != C10L_OK || results[1].real == 2);
    return status == C10L_OK ? results[0].tensor : NULL;
}

TEST(an_op_is_defined_given_kernels_and_undone) {
    allow_lasting_allocations(); /* in this file, the records of ops and kernels */
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    c10l_registration *definition = c10l_op_define(scale_schema);
    const c10l_op *op = c10l_op_find("test::scale");
    CHECK(op && op == c10l_registration_op(definition));
    CHECK_ERROR(!c10l_op_define("test::scale() -> ()"), C10L_ERROR_RUNTIME,
                "test::scale is already defined");
    CHECK_ERROR(!call_scale(op, x), C10L_ERROR_NOT_IMPLEMENTED,
                "test::scale: no kernel for the key CPU; it has none");

    MADE(c10l_register_kernel(op, C10L_KEY_META, scale, NULL, NULL));
    CHECK_ERROR(!call_scale(op, x), C10L_ERROR_NOT_IMPLEMENTED, "it has kernels for Meta");
    MADE(c10l_register_composite(op, scale, NULL, NULL));
    CHECK_VALUES(MADE(call_scale(op, x)), 0, 2, 4);
    c10l_registration *failing = c10l_register_kernel(op, C10L_KEY_CPU, scale, "refused", NULL);
    CHECK_ERROR(!call_scale(op, x), C10L_ERROR_VALUE, "test::scale: refused");
    c10l_release(failing);

    c10l_release(definition);
    CHECK_ERROR(!c10l_op_find("test::scale"), C10L_ERROR_RUNTIME, "no op named");
    CHECK_ERROR(!call_scale(op, x), C10L_ERROR_RUNTIME, "test::scale is no longer defined");
    CHECK(c10l_registration_op(MADE(c10l_op_define(scale_schema))) == op);
}

static c10l_status pass_on(void *calls, const c10l_op *op, c10l_keyset keys, const c10l_value *args,
                           c10l_value *results) {
    (void)keys;
    count_up(calls);
    return c10l_op_call(op, args, c10l_op_schema(op)->param_count, results);
}

/* Answers every op with abs of its first argument. */
static c10l_status take_abs(void *context, const c10l_op *op, c10l_keyset keys,
                            const c10l_value *args, c10l_value *results) {
    (void)context, (void)op, (void)keys;
    return c10l_op_call(c10l_op_find("abs"), args, 1, results);
}

TEST(modes_nest_replace_ops_and_end_in_any_order) {
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(3));
    atomic_int outer_calls = 0;
    atomic_int inner_calls = 0;
    const c10l_guard outer = c10l_dispatch_mode_begin(pass_on, &outer_calls, count_up);
    const c10l_guard middle = c10l_dispatch_mode_begin(take_abs, NULL, NULL);
    const c10l_guard inner = c10l_dispatch_mode_begin(pass_on, &inner_calls, NULL);
    CHECK_VALUES(MADE(c10l_neg(x)), 3);
    CHECK_OK(c10l_guard_end(middle));
    CHECK_VALUES(MADE(c10l_neg(x)), -3);
    CHECK(outer_calls == 2 && inner_calls == 2);

    c10l_snapshot *both = c10l_snapshot_take();
    CHECK_OK(c10l_guard_end(outer));
    MADE(c10l_neg(x));
    CHECK(outer_calls == 2 && inner_calls == 3);
    const c10l_guard applied = c10l_snapshot_begin(both);
    c10l_release(both);
    MADE(c10l_neg(x));
    CHECK(outer_calls == 3 && inner_calls == 4);
    CHECK_OK(c10l_guard_end(inner));
    CHECK_OK(c10l_guard_end(applied));
    CHECK_EQ(outer_calls, 4); /* its deleter */
    CHECK(!c10l_is_key_included(C10L_KEY_MODE));
}

/* Each of the three threads calls one op. */
static c10l_status call_on_each_thread(void *arrived, int64_t begin, int64_t end) {
    (void)begin, (void)end;
    count_up(arrived);
    while (atomic_load((atomic_int *)arrived) < 3)
        sched_yield();
    c10l_tensor *made = c10l_ones(INTS(10));
    c10l_release(made);
    return made ? C10L_OK : c10l_last_error();
}

TEST(modes_and_profiles_reach_the_bodies_of_parallel_for) {
    allow_lasting_allocations();
    atomic_int calls = 0;
    atomic_int arrived = 0;
    c10l_profile *profile = MADE(c10l_profile_new());
    {
        C10L_SCOPED(c10l_profile_begin(profile));
        C10L_SCOPED(c10l_dispatch_mode_begin(pass_on, &calls, NULL));
        CHECK_OK(c10l_parallel_for(0, 3, 1, call_on_each_thread, &arrived));
    }
    CHECK_EQ(calls, 3);
    CHECK_OK(c10l_profile_stop(profile));
    const c10l_profile_record *each;
    CHECK_EQ(c10l_profile_records(profile, C10L_PROFILE_EACH_CALL, &each), 3);
    CHECK(each[0].thread != each[1].thread && each[1].thread != each[2].thread);
}

TEST(a_profile_separates_self_from_total) {
    allow_lasting_allocations();
    const c10l_op *op = c10l_registration_op(MADE(c10l_op_define(scale_schema)));
    MADE(c10l_register_composite(op, scale, NULL, NULL));
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 50));
    c10l_profile *profile = MADE(c10l_profile_new());
    const c10l_guard guard = c10l_profile_begin(profile);
    MADE(call_scale(op, x));
    MADE(call_scale(op, counting(C10L_FLOAT32, INTS(25))));
    const c10l_profile_record *each;
    CHECK_ERROR(c10l_profile_records(profile, C10L_PROFILE_BY_OP, &each) < 0, C10L_ERROR_RUNTIME,
                "still in progress");
    CHECK_OK(c10l_profile_stop(profile));
    MADE(c10l_neg(x));
    CHECK_OK(c10l_guard_end(guard));

    CHECK_EQ(c10l_profile_records(profile, C10L_PROFILE_EACH_CALL, &each), 4);
    CHECK(strcmp(each[0].name, "test::scale") == 0 && strcmp(each[1].shapes, "[[2, 50], []]") == 0);
    CHECK(each[1].total_bytes == 400 && each[0].total_bytes == 408 && each[0].self_bytes == 8);
    CHECK(each[0].self_ns >= 0 && each[0].self_ns <= each[0].total_ns - each[1].total_ns);
    const c10l_profile_record *groups;
    CHECK_EQ(c10l_profile_records(profile, C10L_PROFILE_BY_OP_AND_SHAPES, &groups), 4);
    CHECK_EQ(c10l_profile_records(profile, C10L_PROFILE_BY_OP, &groups), 2);
    CHECK(groups[0].count == 2 && groups[0].self_ns >= groups[1].self_ns);
    CHECK(
        strstr(c10l_string_chars(MADE(c10l_profile_table(groups, 2))), "\naten::mul          2  "));
    CHECK_ERROR(c10l_profile_stop(profile), C10L_ERROR_RUNTIME, "already been stopped");
}

TEST(explain_lists_the_kernels_in_order) {
    allow_lasting_allocations();
    const c10l_value x = {.tag = C10L_TAG_TENSOR, .tensor = counting(C10L_FLOAT32, INTS(1))};
    C10L_SCOPED(c10l_dispatch_mode_begin(take_abs, NULL, NULL));
    C10L_SCOPED(c10l_include_keys_begin(C10L_KEY_BIT(C10L_KEY_USER0)));
    C10L_SCOPED(c10l_below_autograd_begin());
    const char *text = c10l_string_chars(MADE(c10l_op_explain(c10l_op_find("neg_"), &x, 1)));
    CHECK(strcmp(text, "aten::neg_(Tensor(a!) self) -> Tensor(a!)\n"
                       "  arguments: ADInplaceOrView, CPU\n"
                       "  included:  Mode, User0, ADInplaceOrView\n"
                       "  excluded:  Autograd\n"
                       "  key set:   Mode, User0, ADInplaceOrView, CPU\n"
                       "  1. Mode: dispatch modes\n"
                       "  2. ADInplaceOrView: version counter\n"
                       "  3. CPU: built-in kernel\n") == 0);
}

static c10l_tensor *define_profile_and_call(void *x) {
    C10L_SCOPED(c10l_scope_begin());
    const c10l_op *op = c10l_registration_op(c10l_defer(c10l_op_define(scale_schema)));
    c10l_profile *profile = c10l_defer(c10l_profile_new());
    atomic_int calls = 0;
    if (!c10l_defer(c10l_register_composite(op, scale, NULL, NULL)) || !profile)
        return NULL;
    C10L_SCOPED(c10l_profile_begin(profile));
    C10L_SCOPED(c10l_dispatch_mode_begin(pass_on, &calls, NULL));
    C10L_SCOPED(c10l_snapshot_begin(c10l_defer(c10l_snapshot_take())));
    c10l_tensor *result = c10l_defer(call_scale(op, x));
    const c10l_profile_record *each;
    if (c10l_profile_stop(profile) != C10L_OK)
        return NULL;
    const int64_t count = c10l_profile_records(profile, C10L_PROFILE_BY_OP, &each);
    return c10l_defer(c10l_profile_table(each, count)) ? c10l_retain(result) : NULL;
}

TEST(extending_survives_failed_allocations) {
    allow_lasting_allocations();
    CHECK_SURVIVES_ALLOCATION_FAILURES(define_profile_and_call, counting(C10L_FLOAT32, INTS(2)));
}
