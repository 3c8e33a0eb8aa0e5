/* Setting a call's symbols aside, and putting them back. */
#include "dispatch/symbols.h"

#include "base/error.h"
#include "dispatch/value.h"

#include <c10lite/sym_int.h>

/* Each entry is None where there is no symbol. */
struct c10i_symbols {
    bool were_passed;                     /* for some parameter that is a SymInt */
    c10l_value args[C10L_MAX_PARAMS];     /* borrowed from the caller */
    c10l_value numbers[C10L_MAX_PARAMS];  /* owning: what stands in for each */
    c10l_value results[C10L_MAX_RESULTS]; /* owning */
};

/* Relaxed throughout: a call that races a registration may or may not bring it symbols. */
static _Atomic int64_t keeper_count;

bool c10i_any_kernel_keeps_symbols(void) {
    return atomic_load_explicit(&keeper_count, memory_order_relaxed) != 0;
}

void c10i_count_symbol_keeper(int change) {
    atomic_fetch_add_explicit(&keeper_count, change, memory_order_relaxed);
}

static bool takes_numbers_of(const c10l_param *param, const c10l_value *value) {
    const c10l_tag wanted = c10i_tag_of(param);
    if (value->tag == C10L_TAG_SYM_INT_LIST)
        return wanted == C10L_TAG_INT_LIST;
    return value->tag == C10L_TAG_SYM_INT &&
           (wanted == C10L_TAG_INT || wanted == C10L_TAG_FLOAT || wanted == C10L_TAG_SCALAR);
}

/* Stores an owning value. */
static c10l_status numbers_of(const c10l_value *value, const char *function, const char *name,
                              c10l_value *numbers) {
    C10I_TRY(c10i_check_symbols(value, function, name));
    if (value->tag == C10L_TAG_SYM_INT) {
        *numbers = (c10l_value){.tag = C10L_TAG_INT, .integer = c10l_sym_int_value(value->sym_int)};
        return C10L_OK;
    }
    int64_t *items = c10i_malloc((size_t)value->count * sizeof *items);
    C10I_TRY(c10i_status_of(items));
    for (int32_t i = 0; i < value->count; i++)
        items[i] = c10l_sym_int_value(value->sym_ints[i]);
    *numbers = (c10l_value){.tag = C10L_TAG_INT_LIST, .count = value->count, .integers = items};
    return C10L_OK;
}

c10l_status c10i_set_aside_arg(c10i_call *call, int32_t index, c10l_value *value) {
    const c10l_param *param = &call->op->schema->params[index];
    if (!takes_numbers_of(param, value))
        return C10L_OK;
    if (!call->symbols)
        call->symbols = c10i_calloc(1, sizeof *call->symbols);
    c10i_symbols *symbols = call->symbols;
    C10I_TRY(c10i_status_of(symbols));
    C10I_TRY(numbers_of(value, call->op->short_name, param->name, &symbols->numbers[index]));
    if (param->flags & C10L_PARAM_SYMBOLIC) {
        symbols->args[index] = *value;
        symbols->were_passed = true;
    }
    *value = symbols->numbers[index];
    return C10L_OK;
}

c10l_status c10i_set_aside_results(c10i_call *call) {
    const c10l_schema *schema = call->op->schema;
    for (int32_t i = 0; i < schema->result_count; i++) {
        c10l_value given = call->results[i];
        if (!c10i_is_symbolic(&given) || !takes_numbers_of(&schema->results[i], &given))
            continue;
        C10I_TRY(numbers_of(&given, "the kernel", "results", &call->results[i]));
        const bool is_kept = call->symbols && call->symbols->were_passed &&
                             (schema->results[i].flags & C10L_PARAM_SYMBOLIC);
        c10l_value_clear(is_kept ? &call->symbols->results[i] : &given);
        if (is_kept)
            call->symbols->results[i] = given;
    }
    return C10L_OK;
}

void c10i_restore_symbols(const c10i_call *call, c10l_value *values) {
    for (int32_t i = 0; call->symbols && i < call->op->schema->param_count; i++) {
        if (call->symbols->args[i].tag != C10L_TAG_NONE)
            values[i] = call->symbols->args[i];
    }
}

void c10i_end_symbolic_call(c10i_call *call) {
    c10i_symbols *symbols = call->symbols;
    for (int32_t i = 0; i < call->op->schema->result_count; i++) {
        c10l_value *kept = &symbols->results[i];
        /* A failure has left None, which stays. */
        if (kept->tag != C10L_TAG_NONE && call->results[i].tag != C10L_TAG_NONE) {
            c10l_value_clear(&call->results[i]);
            call->results[i] = *kept;
        } else {
            c10l_value_clear(kept);
        }
    }
    c10i_values_clear(symbols->numbers, call->op->schema->param_count);
    free(symbols);
}
