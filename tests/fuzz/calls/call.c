#include "calls/call.h"

#include "calls/trace.h"
#include "dispatch/value.h"
#include "harness.h"

#include <stdlib.h>

enum { MAX_OPS = 8192 }; /* the slots of a hash set, which must never fill up */

static const c10l_op *succeeded[MAX_OPS];

static const c10l_op **slot_of(const c10l_op *op) {
    size_t slot = (uintptr_t)op / sizeof(void *) % MAX_OPS;
    while (succeeded[slot] && succeeded[slot] != op)
        slot = (slot + 1) % MAX_OPS;
    return &succeeded[slot];
}

bool has_succeeded(const c10l_op *op) {
    return *slot_of(op) != NULL;
}

static void free_value(void *value) {
    c10l_value_clear(value);
    free(value);
}

static void check_and_defer(const c10l_value *result) {
    c10l_value *owner = malloc(sizeof *owner);
    expect(owner, "memory for a result");
    *owner = *result;
    c10l_defer(c10l_capsule_new(owner, free_value));

    int32_t count;
    c10l_tensor *const *tensors = c10i_value_tensors(result, &count);
    for (int32_t i = 0; i < count; i++)
        check_readable(tensors[i]);
}

bool checked_call(const c10l_op *op, const c10l_value *args, operands *made, c10l_value *results) {
    const c10l_schema *schema = c10l_op_schema(op);
    if (getenv("C10LITE_FUZZ_TRACE"))
        trace_call(schema, args);
    remember_contents(made);
    if (c10l_op_call(op, args, schema->param_count, results) != C10L_OK) {
        expect(have_same_contents(made), "a failed call to have written nothing");
        return check_outcome(false);
    }
    *slot_of(op) = op;
    for (int32_t i = 0; i < schema->result_count; i++)
        check_and_defer(&results[i]);
    return check_outcome(true);
}
