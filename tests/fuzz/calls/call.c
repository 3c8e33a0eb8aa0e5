#include "calls/call.h"

#include "calls/trace.h"
#include "dispatch/value.h"
#include "harness.h"

#include <stdlib.h>

enum { MAX_OPS = 8192 }; /* the slots of a hash table, which must never fill up */

typedef struct record {
    const c10l_op *op;
    reach reached;
} record;

static record records[MAX_OPS];

static record *slot_of(const c10l_op *op) {
    size_t slot = (uintptr_t)op / sizeof(void *) % MAX_OPS;
    while (records[slot].op && records[slot].op != op)
        slot = (slot + 1) % MAX_OPS;
    return &records[slot];
}

reach reach_of(const c10l_op *op) {
    return slot_of(op)->reached;
}

static void note_reach(const c10l_op *op, reach reached) {
    if (reached > reach_of(op))
        *slot_of(op) = (record){op, reached};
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
        if (strstr(c10l_last_error_message(), "pip install scipy-openblas32"))
            note_reach(op, LACKS_LAPACK);
        return check_outcome(false);
    }
    note_reach(op, SUCCEEDED);
    for (int32_t i = 0; i < schema->result_count; i++)
        check_and_defer(&results[i]);
    return check_outcome(true);
}
