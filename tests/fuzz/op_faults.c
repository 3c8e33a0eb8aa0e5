/* Every op of the table and its derivatives, with each allocation failing in turn. The arguments
 * come from the fuzzer, which knows how to make a valid call of any op. */
#include "calls/arguments.h"
#include "dispatch/value.h"
#include "harness.h"
#include "support/faults.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_SEEDS = 1 << 14, /* for an op that is particular about its arguments */
    MOST_RESULTS = 32,    /* tensors, with those in lists */
    MOST_ELEMENTS = 4096, /* in one tensor: room for a few quantized blocks */
    CAP_BYTES = 4 << 20,
};

typedef enum pass { PLAIN, BACKWARD, FORWARD_MODE, PASS_COUNT } pass;

typedef struct call {
    const c10l_op *op;
    pass pass;
    c10l_value args[C10L_MAX_PARAMS];
    argument_memory memory[C10L_MAX_PARAMS];
} call;

typedef struct tensors {
    c10l_tensor *items[C10L_MAX_PARAMS * MAX_LISTED + MOST_RESULTS];
    int count;
} tensors;

void fail_expectation(const char *expectation) {
    FAIL("expected %s", expectation);
}

static bool add(tensors *list, c10l_tensor *tensor) {
    if (tensor && tensor != C10L_NONE && list->count < COUNT_OF(list->items))
        list->items[list->count++] = tensor;
    return tensor != NULL;
}

static c10l_tensor *refuse(const char *reason) {
    c10l_set_error(C10L_ERROR_VALUE, reason);
    return NULL;
}

static bool is_small_and_on_the_cpu(const c10l_tensor *tensor) {
    return c10l_tensor_device(tensor) == C10L_CPU && c10l_numel(tensor) <= MOST_ELEMENTS;
}

/* One number that depends on all their elements, unless the op leaves those undefined. */
static c10l_tensor *digest(const call *self, const tensors *list) {
    static uint8_t bytes[MOST_ELEMENTS * 2 * sizeof(double)];
    const char *name = c10l_op_schema(self->op)->name;
    const bool is_undefined = strstr(name, "empty") || strstr(name, "resize");
    uint64_t hash = 0;
    for (int i = 0; i < list->count; i++) {
        const c10l_dtype dtype = c10l_tensor_dtype(list->items[i]);
        if (!is_small_and_on_the_cpu(list->items[i]))
            return refuse("a result is large, or has no data");
        if (c10l_tensor_to_data(list->items[i], bytes, dtype) != C10L_OK)
            return NULL;
        for (int64_t at = 0; at < c10l_numel(list->items[i]) * c10l_dtype_size(dtype); at++)
            hash = hash * 31 + (is_undefined ? 1 : bytes[at]);
    }
    return c10l_tensor_from_data(&hash, INTS(sizeof hash), C10L_UINT8);
}

/* What one attempt passes in place of `given`, which so stays as it is. Deferred, or NULL. */
static c10l_tensor *operand_for(const call *self, c10l_tensor *given, bool is_written,
                                tensors *inputs) {
    if (given == C10L_NONE)
        return given;
    if (self->pass != PLAIN && c10l_dtype_is_floating_point(c10l_tensor_dtype(given))) {
        given =
            c10l_defer(self->pass == BACKWARD ? c10l_detach(given) : c10l_make_dual(given, given));
        if (!add(inputs, given) ||
            (self->pass == BACKWARD && c10l_set_requires_grad(given, true) != C10L_OK))
            return NULL;
    }
    return is_written ? c10l_defer(c10l_clone(given)) : given;
}

/* Lists the tensors that it differentiates by, and those that it writes or returns. */
static bool call_op(const call *self, tensors *inputs, tensors *outputs) {
    const c10l_schema *schema = c10l_op_schema(self->op);
    c10l_value args[C10L_MAX_PARAMS], results[C10L_MAX_RESULTS];
    c10l_tensor *passed[C10L_MAX_PARAMS][MAX_LISTED];
    for (int32_t i = 0; i < schema->param_count; i++) {
        const bool is_written = schema->params[i].flags & C10L_PARAM_WRITTEN;
        int32_t count;
        c10l_tensor *const *given = c10i_value_tensors(&self->args[i], &count);
        for (int32_t j = 0; j < count; j++) {
            passed[i][j] = operand_for(self, given[j], is_written, inputs);
            if (!passed[i][j] || (is_written && !add(outputs, passed[i][j])))
                return false;
        }
        args[i] = self->args[i];
        if (args[i].tag == C10L_TAG_TENSOR && count > 0)
            args[i].tensor = passed[i][0];
        else if (args[i].tag == C10L_TAG_TENSOR_LIST)
            args[i].tensors = passed[i];
        else if (args[i].tag == C10L_TAG_GENERATOR)
            args[i] = (c10l_value){0}; /* the default one, which is seeded below */
    }
    c10l_manual_seed(0);
    if (c10l_op_call(self->op, args, schema->param_count, results) != C10L_OK)
        return false;
    bool has_all = true;
    for (int32_t i = 0; i < schema->result_count; i++) {
        int32_t count;
        c10l_tensor *const *made = c10i_value_tensors(&results[i], &count);
        for (int32_t j = 0; j < count && has_all; j++)
            has_all = add(outputs, c10l_defer(c10l_retain(made[j])));
        c10l_value_clear(&results[i]);
    }
    return has_all;
}

static c10l_tensor *digest_gradients(const call *self, const tensors *inputs,
                                     const tensors *outputs) {
    tensors roots = {0}, seeds = {0}, found = {0};
    for (int i = 0; i < outputs->count; i++) {
        if (c10l_requires_grad(outputs->items[i]) && add(&roots, outputs->items[i]) &&
            !add(&seeds, c10l_defer(c10l_detach(outputs->items[i]))))
            return NULL;
    }
    if (roots.count == 0)
        return refuse("no result has a gradient");
    const c10l_tensor_list *gradients = c10l_defer(c10l_gradients(
        roots.items, seeds.items, roots.count, inputs->items, inputs->count, C10L_ALLOW_UNUSED));
    for (int i = 0; gradients && i < inputs->count; i++)
        add(&found, c10l_tensor_list_items(gradients)[i]);
    return gradients ? digest(self, &found) : NULL;
}

static c10l_tensor *digest_tangents(const call *self, const tensors *outputs) {
    tensors found = {0};
    for (int i = 0; i < outputs->count; i++) {
        if (!add(&found, c10l_defer(c10l_tangent(outputs->items[i]))))
            return NULL;
    }
    return found.count > 0 ? digest(self, &found) : refuse("no result has a tangent");
}

static c10l_tensor *attempt(void *context) {
    const call *self = context;
    const c10l_guard scope = c10l_scope_begin();
    if (!scope)
        return NULL;
    C10L_SCOPED(scope);
    if (self->pass == FORWARD_MODE && c10l_enter_dual_level() != C10L_OK)
        return NULL;
    tensors inputs = {0}, outputs = {0};
    c10l_tensor *result = !call_op(self, &inputs, &outputs) ? NULL
                          : self->pass == PLAIN             ? digest(self, &outputs)
                          : self->pass == BACKWARD ? digest_gradients(self, &inputs, &outputs)
                                                   : digest_tangents(self, &outputs);
    if (self->pass == FORWARD_MODE)
        CHECK_OK(c10l_exit_dual_level());
    return result;
}

/* Returns whether they are worth trying: an op does no work on an empty tensor. */
static bool choose_arguments(call *self, choices from, c10l_dtype dtype) {
    const c10l_schema *schema = c10l_op_schema(self->op);
    theme shared = choose_theme(&from);
    shared.dtype = dtype == C10L_DTYPE_AUTO ? shared.dtype : dtype;
    shared.made = (operands){.device = C10L_CPU};
    for (int32_t i = 0; i < schema->param_count; i++) {
        self->args[i] = choose_argument(&shared, schema, i, &self->memory[i]);
        int32_t count;
        c10l_tensor *const *given = c10i_value_tensors(&self->args[i], &count);
        for (int32_t j = 0; j < count; j++) {
            if (given[j] != C10L_NONE &&
                (!is_small_and_on_the_cpu(given[j]) ||
                 (c10l_numel(given[j]) == 0 && !is_out_param(&schema->params[i]))))
                return false;
        }
    }
    return true;
}

static bool lacks_lapack;

static bool works_without_faults(call *self) {
    c10l_tensor *result = attempt(self);
    lacks_lapack |= strstr(c10l_last_error_message(), "pip install scipy-openblas32") != NULL;
    c10l_clear_error();
    c10l_release(result);
    return result != NULL;
}

/* Tries the first valid call among the seeds, and counts its passes. Returns whether it found one.
 */
static bool try_op(const c10l_op *op, c10l_dtype dtype, uint64_t seeds, int tried[PASS_COUNT]) {
    uint64_t state = 0;
    lacks_lapack = false;
    for (uint64_t number = 0; number < seeds && !lacks_lapack; number++) {
        C10L_SCOPED(c10l_scope_begin());
        uint8_t seed[CHOICES_PER_SEED];
        write_seed(seed, number, &state);
        call self = {op, PLAIN};
        if (!choose_arguments(&self, (choices){seed, seed + sizeof seed}, dtype) ||
            !works_without_faults(&self))
            continue;
        /* A composite's derivatives are those of its steps, which have their own turns. */
        for (; self.pass < (c10l_op_is_composite(op) ? BACKWARD : PASS_COUNT); self.pass++) {
            if (self.pass != PLAIN && !works_without_faults(&self))
                continue;
            /* A failure names the op in place of a file, and the pass in place of a line. */
            test_check_allocation_failures(c10l_op_schema(op)->name, (int)self.pass, attempt,
                                           &self);
            tried[self.pass]++;
        }
        return true;
    }
    return false;
}

/* Its kernel also runs for another op, so it is no gap if the first seeds miss it: an `out` form
 * has the plain form's, and a step of backward runs in that pass of its op. */
static bool is_tried_elsewhere(const c10l_schema *schema) {
    return strstr(schema->name, "_backward") ||
           (schema->param_count > 0 && is_out_param(&schema->params[schema->param_count - 1]));
}

static void ignore_warning(const char *message) {
    (void)message;
}

/* Half types are staged through buffers that float32 does not need, so kernels get both. */
TEST(every_op_and_derivative_survives) {
    allow_lasting_allocations(); /* LAPACK's module; each attempt is still checked for leaks */
    c10l_set_warning_handler(ignore_warning);
    cap_allocations(CAP_BYTES);
    int tried[PASS_COUNT] = {0}, missed = 0, left_out = 0, skipped = 0;
    for (const c10l_op *op = c10l_op_next(NULL); op; op = c10l_op_next(op)) {
        const c10l_schema *schema = c10l_op_schema(op);
        if (try_op(op, C10L_DTYPE_AUTO, is_tried_elsewhere(schema) ? SEEDS_PER_OP : MOST_SEEDS,
                   tried)) {
            if (!c10l_op_is_composite(op))
                try_op(op, C10L_BFLOAT16, SEEDS_PER_OP, tried);
        } else if (lacks_lapack) {
            skipped++;
        } else if (is_tried_elsewhere(schema)) {
            left_out++;
        } else {
            printf("no valid call of %s\n", schema->name);
            missed++;
        }
    }
    cap_allocations(0);
    c10l_set_warning_handler(NULL);
    printf("%d calls, %d backward, %d in forward mode; skipped %d out forms and steps of backward, "
           "and %d ops for want of "
           "a LAPACK\n",
           tried[PLAIN], tried[BACKWARD], tried[FORWARD_MODE], left_out, skipped);
    fflush(stdout);
    CHECK_EQ(missed, 0);
    CHECK(tried[BACKWARD] > tried[PLAIN] / 4 && tried[FORWARD_MODE] > tried[PLAIN] / 4);
}
