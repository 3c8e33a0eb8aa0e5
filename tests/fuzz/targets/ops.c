/* The input is a line with the name of an op, then the choices that make its arguments. */
#include "calls/call.h"
#include "calls/derivatives.h"
#include "dispatch/value.h"
#include "harness.h"

enum { SEEDS_PER_OP = 24, CHOICES_PER_SEED = 96, MAX_NAME = 64 };

static const char *short_name(const c10l_op *op) {
    return c10l_op_schema(op)->name + strlen("aten::");
}

/* The first call gave each `out` its shape. Now they get strides and overlap too. */
static bool call_with_fitting_outs(theme *shared, const c10l_op *op, c10l_value *args,
                                   c10l_value *results) {
    const c10l_schema *schema = c10l_op_schema(op);
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (is_out_param(&schema->params[i]))
            args[i].tensor = choose_operand_like(shared->from, &shared->made, args[i].tensor);
    }
    return checked_call(op, args, &shared->made, results);
}

static bool call_and_differentiate(theme *shared, const c10l_op *op) {
    const c10l_schema *schema = c10l_op_schema(op);
    c10l_value args[C10L_MAX_PARAMS] = {0}, results[C10L_MAX_RESULTS];
    argument_memory memory[C10L_MAX_PARAMS];
    for (int32_t i = 0; i < schema->param_count; i++)
        args[i] = choose_argument(shared, schema, i, &memory[i]);
    if (!checked_call(op, args, &shared->made, results))
        return false;
    if (is_out_param(&schema->params[schema->param_count - 1]))
        return call_with_fitting_outs(shared, op, args, results);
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

/* Each choice is the plainest, but for a share that grows from one seed to the next. */
static void build_seeds(input_visitor visit) {
    for (const c10l_op *op = c10l_op_next(NULL); op; op = c10l_op_next(op)) {
        char seed[MAX_NAME + CHOICES_PER_SEED];
        const int start = snprintf(seed, MAX_NAME, "%s\n", short_name(op));
        uint64_t state = 0;
        for (int i = 0; i < start; i++)
            state = state * 31 + (uint8_t)seed[i];
        for (uint64_t number = 0; number < SEEDS_PER_OP; number++) {
            for (int i = 0; i < CHOICES_PER_SEED; i++) {
                const bool is_plain = next_random(&state) % SEEDS_PER_OP >= 2 * number;
                seed[start + i] = (char)(is_plain ? 0 : next_random(&state));
            }
            visit(seed, (size_t)start + CHOICES_PER_SEED);
        }
    }
}

static void check_reach(void) {
    int missed_count = 0;
    for (const c10l_op *op = c10l_op_next(NULL); op; op = c10l_op_next(op)) {
        if (!has_succeeded(op)) {
            fprintf(stderr, "no valid call of %s\n", short_name(op));
            missed_count++;
        }
    }
    expect(missed_count == 0, "a valid call of every op; add a row to calls/roles.c");
}

const target ops_target = {"ops", run, build_seeds, check_reach};
