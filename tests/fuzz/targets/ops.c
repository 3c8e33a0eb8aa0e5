/* The input is a line with the name of an op, then the choices that make its arguments. */
#include "calls/call.h"
#include "calls/derivatives.h"
#include "dispatch/value.h"
#include "harness.h"

enum { MOST_SEEDS_PER_OP = 4096, MAX_NAME = 128 };

static const char *short_name(const c10l_op *op) {
    const char *name = c10l_op_schema(op)->name;
    return strncmp(name, "aten::", strlen("aten::")) == 0 ? name + strlen("aten::") : name;
}

static int32_t count_outs(const c10l_schema *schema) {
    int32_t count = 0;
    for (int32_t i = 0; i < schema->param_count; i++)
        count += is_out_param(&schema->params[i]);
    return count;
}

/* Whether it is the overload that returns what `with_outs` writes. */
static bool is_plain_form(const c10l_schema *plain, const c10l_schema *with_outs, int32_t outs) {
    if (plain->param_count != with_outs->param_count - outs || plain->result_count != outs)
        return false;
    for (int32_t i = 0; i < plain->param_count; i++) {
        if (plain->params[i].type != with_outs->params[i].type ||
            plain->params[i].flags != with_outs->params[i].flags)
            return false;
    }
    return true;
}

/* The dtype of an `out` is hard to guess, so this replaces each by a result of the plain form. */
static bool take_outs_from_plain_form(theme *shared, const c10l_schema *schema, c10l_value *args) {
    const int32_t outs = count_outs(schema);
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(schema->name, "."), schema->name);
    const c10l_op *plain = c10l_op_next_overload(name, NULL);
    while (plain && !is_plain_form(c10l_op_schema(plain), schema, outs))
        plain = c10l_op_next_overload(name, plain);
    c10l_value results[C10L_MAX_RESULTS] = {0};
    if (!plain || !checked_call(plain, args, &shared->made, results))
        return false;
    memcpy(&args[schema->param_count - outs], results, (size_t)outs * sizeof *results);
    return true;
}

/* An earlier call gave each `out` its shape. Now they get strides and overlap too. */
static bool call_with_fitting_outs(theme *shared, const c10l_op *op, c10l_value *args,
                                   c10l_value *results) {
    const c10l_schema *schema = c10l_op_schema(op);
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (is_out_param(&schema->params[i]) && args[i].tag == C10L_TAG_TENSOR)
            args[i].tensor = choose_operand_like(shared->from, &shared->made, args[i].tensor);
    }
    return checked_call(op, args, &shared->made, results);
}

static bool call_and_differentiate(theme *shared, const c10l_op *op) {
    const c10l_schema *schema = c10l_op_schema(op);
    c10l_value args[C10L_MAX_PARAMS] = {0}, results[C10L_MAX_RESULTS] = {0};
    argument_memory memory[C10L_MAX_PARAMS];
    for (int32_t i = 0; i < schema->param_count; i++)
        args[i] = choose_argument(shared, schema, i, &memory[i]);
    const bool succeeded = checked_call(op, args, &shared->made, results);
    if (count_outs(schema) > 0)
        return (succeeded || take_outs_from_plain_form(shared, schema, args)) &&
               call_with_fitting_outs(shared, op, args, results);
    if (!succeeded)
        return false;
    int32_t count;
    c10l_tensor *const *tensors = c10i_value_tensors(&results[0], &count);
    if (count > 0)
        differentiate(shared, tensors[choose_below(shared->from, count)]);
    return true;
}

static bool run(const char *input, size_t size) {
    const size_t name_length = strcspn(input, "\n");
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%.*s", (int)name_length, input);
    const c10l_op *op = c10l_op_find(name);
    if (!check_outcome(op != NULL))
        return false;
    choices from = {(const uint8_t *)input + name_length + 1, (const uint8_t *)input + size};
    theme shared = choose_theme(&from);
    return call_and_differentiate(&shared, op);
}

static void build_seeds_of(const c10l_op *op, uint64_t count, input_visitor visit) {
    char seed[MAX_NAME + CHOICES_PER_SEED];
    const int start = snprintf(seed, MAX_NAME, "%s\n", short_name(op));
    expect(start < MAX_NAME, "a shorter name");
    uint64_t state = 0;
    for (int i = 0; i < start; i++)
        state = state * 31 + (uint8_t)seed[i];
    for (uint64_t number = 0; number < count; number++) {
        write_seed((uint8_t *)seed + start, number, &state);
        visit(seed, (size_t)start + CHOICES_PER_SEED);
    }
}

static void build_seeds(input_visitor visit) {
    for (const c10l_op *op = c10l_op_next(NULL); op; op = c10l_op_next(op))
        build_seeds_of(op, SEEDS_PER_OP, visit);
}

static void run_seed(const char *input, size_t size) {
    run_input(&ops_target, input, size);
}

/* An op that is particular about its arguments, and has no role to say so, gets more seeds. */
static bool is_reached(const c10l_op *op) {
    for (uint64_t count = SEEDS_PER_OP; count <= MOST_SEEDS_PER_OP && reach_of(op) == UNREACHED;
         count *= 4)
        build_seeds_of(op, count, run_seed);
    return reach_of(op) != UNREACHED;
}

static c10l_status do_nothing(void *context, const c10l_op *op, c10l_keyset keys,
                              const c10l_value *args, c10l_value *results) {
    (void)context, (void)op, (void)keys, (void)args, (void)results;
    return C10L_OK;
}

/* The table need not have a row for each type, so this op has them all. */
static void check_every_type(void) {
    c10l_registration *definition =
        c10l_op_define("fuzz::every_type(Tensor a, Tensor?[] b, Scalar c, Scalar[] d, SymInt e, "
                       "int[2] f, float g, "
                       "float[] h, bool? i, bool[3] j, str k, ScalarType l, Device m, Generator? "
                       "n, MemoryFormat o, "
                       "Layout p, *, Tensor(a!)[] out) -> ()");
    const c10l_op *op = c10l_registration_op(definition);
    c10l_registration *kernel = c10l_register_composite(op, do_nothing, NULL, NULL);
    expect(kernel && is_reached(op), "a valid call of an op with every type of parameter");
    c10l_release(kernel);
    c10l_release(definition);
}

static void check_reach(void) {
    int op_count = 0, missed_count = 0, skipped_count = 0;
    for (const c10l_op *op = c10l_op_next(NULL); op; op = c10l_op_next(op)) {
        op_count++;
        if (!is_reached(op)) {
            fprintf(stderr, "no valid call of %s\n", short_name(op));
            missed_count++;
        } else if (reach_of(op) == LACKS_LAPACK) {
            fprintf(stderr, "skipped, since it needs a LAPACK: %s\n", short_name(op));
            skipped_count++;
        }
    }
    fprintf(stderr, "%d ops: %d with no valid call, %d skipped\n", op_count, missed_count,
            skipped_count);
    expect(missed_count == 0, "a valid call of every op; add a row to calls/roles.c");
    check_every_type();
}

const target ops_target = {"ops", run, build_seeds, check_reach};
