/* Ops, kernels, modes and profiles, with each allocation failing in turn. */
#include "support/faults.h"

static const char schema[] =
    "faults::blend(Tensor x, Tensor[] more, int[] sizes=[2], str how='sum', float by=2) -> Tensor";

/* Each context is a reference, so that a deleter which does not run shows as a leak. */
static void *new_context(void) {
    return c10l_capsule_new(NULL, NULL);
}

/* x * by + more[0] */
static c10l_status blend(void *context, const c10l_op *op, c10l_keyset keys, const c10l_value *args,
                         c10l_value *results) {
    (void)context, (void)op, (void)keys;
    c10l_tensor *scaled = c10l_mul_scalar(args[0].tensor, C10L_FLOAT(args[4].real));
    c10l_tensor *sum = c10l_add(scaled, args[1].tensors[0]);
    c10l_release(scaled);
    if (!sum)
        return c10l_last_error();
    results[0] = (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = sum};
    return C10L_OK;
}

static c10l_status blend_backward(void *context, const c10l_value *args,
                                  const c10l_derivative_args *derivative) {
    (void)context;
    derivative->results[0] = c10l_mul_scalar(derivative->given[0], C10L_FLOAT(args[4].real));
    derivative->results[1] = c10l_retain(derivative->given[0]);
    return derivative->results[0] ? C10L_OK : c10l_last_error();
}

static c10l_status pass_on(void *context, const c10l_op *op, c10l_keyset keys,
                           const c10l_value *args, c10l_value *results) {
    (void)context;
    return c10l_op_redispatch(op, keys, args, c10l_op_schema(op)->param_count, results);
}

static c10l_status call_again(void *context, const c10l_op *op, c10l_keyset keys,
                              const c10l_value *args, c10l_value *results) {
    (void)context, (void)keys;
    return c10l_op_call(op, args, c10l_op_schema(op)->param_count, results);
}

static bool is_kept(c10l_registration *registration) {
    return c10l_defer(registration) != NULL;
}

static const c10l_op *define_blend(void) {
    const c10l_op *op = c10l_registration_op(c10l_defer(c10l_op_define(schema)));
    const bool is_whole =
        op && is_kept(c10l_register_composite(op, blend, new_context(), c10l_release)) &&
        is_kept(c10l_register_kernel(op, C10L_KEY_CPU, blend, new_context(), c10l_release)) &&
        is_kept(c10l_register_derivative(op, blend_backward, new_context(), c10l_release)) &&
        is_kept(c10l_register_fallback(C10L_KEY_USER0, pass_on, new_context(), c10l_release)) &&
        is_kept(c10l_register_fallthrough(op, C10L_KEY_USER0)) &&
        is_kept(c10l_register_fallback_fallthrough(C10L_KEY_USER1));
    return is_whole ? op : NULL;
}

/* Ops that return lists and write in place come after it, since boxing treats those apart. */
static c10l_tensor *gradient_of_blend(const c10l_op *op, c10l_tensor *values) {
    c10l_tensor *x = c10l_defer(c10l_clone(values));
    if (!op || c10l_set_requires_grad(x, true) != C10L_OK)
        return NULL;
    const c10l_value args[] = {{.tag = C10L_TAG_TENSOR, .tensor = x},
                               {.tag = C10L_TAG_TENSOR_LIST, .count = 1, .tensors = &x}};
    c10l_value result;
    if (!c10l_defer(c10l_op_explain(op, args, 2)) || c10l_op_call(op, args, 2, &result))
        return NULL;
    c10l_tensor *y = c10l_defer(c10l_clone(c10l_defer(result.tensor)));
    if (c10l_mul_(y, x) != C10L_OK)
        return NULL;
    const c10l_tensor_list *items = c10l_defer(c10l_unbind(y, 0));
    return c10l_backward(c10l_defer(c10l_tensor_list_get(items, 1))) ? NULL : c10l_grad(x);
}

static c10l_tensor *define_and_call(void *values) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_include_keys_begin(C10L_KEY_BIT(C10L_KEY_USER0)));
    return gradient_of_blend(define_blend(), values);
}

TEST(an_op_is_defined_and_differentiated) {
    allow_lasting_allocations(); /* in this file, the records of ops and kernels */
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(1, 2));
    CHECK_VALUES(MADE(define_and_call(x)), 0, 12);
    CHECK_SURVIVES_ALLOCATION_FAILURES(define_and_call, x);
}

static c10l_tensor *call_under_modes(void *values) {
    C10L_SCOPED(c10l_dispatch_mode_begin(call_again, new_context(), c10l_release));
    C10L_SCOPED(c10l_dispatch_mode_begin(call_again, new_context(), c10l_release));
    c10l_snapshot *state = c10l_snapshot_take();
    C10L_SCOPED(c10l_snapshot_begin(state));
    c10l_release(state);
    return define_and_call(values);
}

TEST(modes_see_both_passes) {
    allow_lasting_allocations();
    CHECK_SURVIVES_ALLOCATION_FAILURES(call_under_modes, vector_of(C10L_FLOAT32, REALS(1, 2)));
}

/* Gives the number of records in each grouping, which shows any that was lost in silence. */
static c10l_tensor *count_records(void *values) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_profile *profile = c10l_defer(c10l_profile_new());
    const c10l_guard recording = c10l_profile_begin(profile);
    if (!recording)
        return NULL;
    const c10l_tensor *result = c10l_defer(define_and_call(values));
    CHECK_OK(c10l_guard_end(recording));
    const c10l_status status = c10l_profile_stop(profile);
    int64_t counts[C10L_PROFILE_BY_OP_AND_SHAPES + 1];
    for (c10l_profile_grouping grouping = 0; grouping < COUNT_OF(counts); grouping++) {
        const c10l_profile_record *records;
        counts[grouping] = c10l_profile_records(profile, grouping, &records);
        CHECK(counts[grouping] >= 0);
        if (!c10l_defer(c10l_profile_table(records, counts[grouping])))
            return NULL;
    }
    if (!result || status != C10L_OK)
        return NULL;
    return c10l_tensor_from_data(counts, INTS(COUNT_OF(counts)), C10L_INT64);
}

TEST(a_profile_is_whole_or_says_that_it_is_not) {
    allow_lasting_allocations();
    CHECK_SURVIVES_ALLOCATION_FAILURES(count_records, vector_of(C10L_FLOAT32, REALS(1, 2)));
}
