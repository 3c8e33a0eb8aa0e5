/* The input is a schema. It is only parsed, since an op that has been defined is never freed. */
#include "dispatch/schema.h"

#include "dispatch/boxing.h"
#include "harness.h"

static void check_param(const c10l_op *op, const c10l_param *param) {
    expect(*param->name && strstr(op->schema->text, param->name), "a name from the text");
    if (!(param->flags & C10L_PARAM_HAS_DEFAULT))
        return;
    c10l_value value = param->default_value;
    c10l_keyset keys = 0;
    C10I_USE_SCOPE(uses, c10i_state());
    expect(c10i_accept_arg(op, param, &value, &uses, &keys) == C10L_OK,
           "a default that a call accepts");
}

static bool run(const char *input, size_t size) {
    (void)size;
    c10l_op *op = c10i_parse_schema(input);
    check_outcome(op != NULL);
    if (!op)
        return false;
    expect(strcmp(op->schema->text, input) == 0, "the text, unchanged");
    for (int32_t i = 0; i < op->schema->param_count; i++)
        check_param(op, &op->schema->params[i]);
    c10i_free_parsed_op(op);
    return true;
}

const target schema_target = {.name = "schema", .run = run};
