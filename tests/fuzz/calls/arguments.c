#include "calls/arguments.h"

#include "base/common.h"
#include "calls/roles.h"
#include "harness.h"

#include <stdlib.h>

static c10l_dtype choose_dtype(choices *from) {
    static const c10l_dtype usual[] = {C10L_FLOAT32, C10L_FLOAT32,  C10L_FLOAT32, C10L_FLOAT64,
                                       C10L_FLOAT16, C10L_BFLOAT16, C10L_INT64};
    if (one_time_in(from, 4))
        return choose_below(from, C10L_KNOWN_DTYPE_COUNT);
    return usual[choose_below(from, C10I_COUNT_OF(usual))];
}

static c10l_device choose_device(choices *from) {
    return one_time_in(from, 12) ? c10l_device_make(C10L_DEVICE_TYPE_META, -1) : C10L_CPU;
}

static void append(shape *list, int64_t item) {
    if (list->ndim < MAX_RANK)
        list->sizes[list->ndim++] = item;
}

static int64_t choose_any_size(choices *from) {
    return one_time_in(from, 40) ? INT64_C(1) << choose_below(from, 59) : choose_size(from);
}

theme choose_theme(choices *from) {
    theme shared = {.from = from, .list_length = -1};
    shared.dtype = choose_dtype(from);
    shared.made.device = choose_device(from);
    shared.made.requires_grad = one_time_in(from, 2);
    for (int ndim = (2 + choose_below(from, 5)) % 5; ndim > 0; ndim--)
        append(&shared.common, choose_any_size(from));
    memset(shared.sizes, -1, sizeof shared.sizes);
    return shared;
}

static int64_t size_named(theme *shared, char letter) {
    if (letter < 'a')
        return size_named(shared, (char)(letter - 'A' + 'a')) * size_named(shared, 'g');
    int64_t *size = &shared->sizes[letter - 'a'];
    if (*size < 0)
        *size = letter == 'g' ? 1 + choose_below(shared->from, 4) * 2 / 3
                              : choose_any_size(shared->from);
    return *size;
}

static int64_t choose_item(theme *shared, char symbol) {
    switch (symbol) {
    case '#':
        return choose_integer(shared->from, 0, (int)c10i_max(shared->common.ndim - 1, 0));
    case '+':
        return choose_integer(shared->from, 1, 3);
    case '?':
        return choose_integer(shared->from, 0, 2);
    default:
        return symbol <= '9' ? symbol - '0' : size_named(shared, symbol);
    }
}

static void disturb(choices *from, shape *list) {
    const int32_t at = choose_below(from, (int)c10i_max(list->ndim, 1));
    switch (choose_below(from, 4)) {
    case 0:
        list->sizes[at] = 1;
        break;
    case 1:
        list->sizes[at] = choose_integer(from, -1, 6);
        break;
    case 2:
        append(list, choose_integer(from, -1, 3));
        break;
    default:
        list->ndim = (int32_t)c10i_max(list->ndim - 1, 0);
        memmove(&list->sizes[at], &list->sizes[at + 1],
                (size_t)(list->ndim - at) * sizeof(int64_t));
    }
}

static shape choose_list(theme *shared, const char *pattern) {
    shape list = {0};
    const int32_t ndim = shared->common.ndim;
    for (const char *symbol = pattern; *symbol && *symbol != ','; symbol++) {
        if (*symbol == '(') {
            char *letter;
            const int64_t factor = strtol(symbol + 1, &letter, 10);
            append(&list, *letter == ')' ? factor : factor * size_named(shared, *letter));
            symbol = strchr(symbol, ')');
        } else if (*symbol == '*' || *symbol == '^') {
            for (int32_t d = 0; d < ndim; d++)
                append(&list, *symbol == '*' ? shared->common.sizes[d] : (d + 1) % ndim);
        } else {
            append(&list, choose_item(shared, *symbol));
        }
    }
    while (one_time_in(shared->from, 8))
        disturb(shared->from, &list);
    return list;
}

static c10l_dtype choose_dtype_for(theme *shared, const role *part) {
    if (one_time_in(shared->from, 16))
        return choose_dtype(shared->from);
    switch (part->holds) {
    case HOLDS_INDICES:
    case HOLDS_COUNTS:
        return C10L_INT64;
    case HOLDS_PIVOTS:
        return C10L_INT32;
    case HOLDS_BYTES:
        return C10L_UINT8;
    case HOLDS_TRUTHS:
        return C10L_BOOL;
    case HOLDS_INTEGERS:
        return shared->dtype <= C10L_INT64 ? shared->dtype : C10L_INT32;
    case HOLDS_COMPLEX:
        return C10L_COMPLEX64;
    default:
        return shared->dtype;
    }
}

static c10l_scalar choose_scalar(choices *from) {
    static const c10l_scalar_kind kinds[] = {
        C10L_SCALAR_INT,   C10L_SCALAR_INT,  C10L_SCALAR_INT,  C10L_SCALAR_FLOAT,
        C10L_SCALAR_FLOAT, C10L_SCALAR_BOOL, C10L_SCALAR_UINT, C10L_SCALAR_COMPLEX,
    };
    c10l_scalar scalar = {.kind = kinds[choose_below(from, C10I_COUNT_OF(kinds))]};
    if (scalar.kind >= C10L_SCALAR_FLOAT)
        scalar.real = choose_real(from);
    else if (scalar.kind == C10L_SCALAR_BOOL)
        scalar.integer = choose_below(from, 2);
    else
        scalar.integer = choose_integer(from, 1, 4);
    if (scalar.kind == C10L_SCALAR_COMPLEX)
        scalar.imag = choose_real(from);
    return scalar;
}

static c10l_tensor *choose_tensor(theme *shared, const role *part, bool is_out) {
    const c10l_dtype dtype = choose_dtype_for(shared, part);
    if (is_out && !one_time_in(shared->from, 4))
        return c10l_defer(c10l_empty_with((int64_t[]){0}, 1, dtype, shared->made.device));
    if (one_time_in(shared->from, 32)) {
        const c10l_scalar number = choose_scalar(shared->from);
        return c10l_defer(c10l_tensor_from_number(&number));
    }
    shape wanted = choose_list(shared, part->pattern);
    for (int32_t d = 0; d < wanted.ndim; d++)
        wanted.sizes[d] = c10i_max(wanted.sizes[d], 0);
    const int least = part->holds == HOLDS_COUNTS || part->holds == HOLDS_PIVOTS;
    return choose_operand(shared->from, &shared->made, wanted, dtype, least);
}

/* The length that a role gives a list of tensors or floats, or 0. */
static int32_t length_in(const role *part, const c10l_param *param) {
    if (part->op && param->type == C10L_TYPE_FLOAT)
        return (int32_t)strlen(part->pattern);
    int32_t commas = 0;
    for (const char *symbol = part->pattern; *symbol; symbol++)
        commas += *symbol == ',';
    return commas > 0 ? commas + 1 : 0;
}

/* Lists mostly go together item by item, as those of a foreach op do. */
static int32_t choose_length(theme *shared, const c10l_param *param, const role *part) {
    if (length_in(part, param) > 0 && !one_time_in(shared->from, 8))
        return length_in(part, param);
    if (param->length > 0 && param->type != C10L_TYPE_TENSOR && !one_time_in(shared->from, 8))
        return (int32_t)c10i_min(param->length, MAX_RANK);
    if (shared->list_length < 0 || one_time_in(shared->from, 8))
        shared->list_length = (1 + choose_below(shared->from, 8) * 5 / 8) % (MAX_LISTED + 1);
    return shared->list_length;
}

static c10l_value choose_tensors(theme *shared, const c10l_param *param, const role *part,
                                 c10l_tensor **items) {
    const int32_t count = choose_length(shared, param, part);
    const bool may_be_none = param->flags & C10L_PARAM_OPTIONAL_ITEMS;
    role item = *part;
    for (int32_t i = 0; i < count; i++) {
        const bool is_none = may_be_none && one_time_in(shared->from, 4);
        items[i] = is_none ? C10L_NONE : choose_tensor(shared, &item, is_out_param(param));
        const char *comma = strchr(item.pattern, ',');
        item.pattern = comma ? comma + 1 : part->pattern;
    }
    return (c10l_value){.tag = C10L_TAG_TENSOR_LIST, .count = count, .tensors = items};
}

/* An int[N] whose role is a single item, or which has no role, gets N items. */
static c10l_value choose_ints(theme *shared, const c10l_param *param, const role *part,
                              shape *list) {
    const bool is_one_item = strlen(part->pattern) == 1 && !strchr("*^", *part->pattern);
    char repeated[MAX_RANK + 1] = "";
    if (is_one_item || !part->op)
        memset(repeated, is_one_item ? *part->pattern : '+',
               (size_t)c10i_min(param->length, MAX_RANK));
    *list = choose_list(shared, *repeated ? repeated : part->pattern);
    return (c10l_value){.tag = C10L_TAG_INT_LIST, .count = list->ndim, .integers = list->sizes};
}

static const char *choose_string(choices *from, const char *options, argument_memory *memory) {
    const char *option = options;
    for (int skips = choose_below(from, 16); skips > 0; skips--)
        option = strchr(option, '|') ? strchr(option, '|') + 1 : options;
    const int length = (int)strcspn(option, "|") - one_time_in(from, 32);
    snprintf(memory->string, sizeof memory->string, "%.*s", length, option);
    return memory->string;
}

static int64_t choose_int(theme *shared, const role *part) {
    if (one_time_in(shared->from, 6))
        return choose_integer(shared->from, -4, 8);
    const bool has_own_role =
        part->holds == HOLDS_DATA && strlen(part->pattern) == 1 && *part->pattern != '*';
    return choose_item(shared, has_own_role ? *part->pattern : '+');
}

static bool choose_bool(choices *from, const role *part) {
    if (*part->pattern == '0' || *part->pattern == '1')
        return (*part->pattern == '1') != one_time_in(from, 8);
    return choose_below(from, 2);
}

bool is_out_param(const c10l_param *param) {
    return (param->flags & C10L_PARAM_WRITTEN) && (param->flags & C10L_PARAM_KEYWORD_ONLY);
}

static _Noreturn void fail_for_type(const c10l_param *param) {
    fprintf(stderr, "the parameter '%s' has the type %d and the flags %#x\n", param->name,
            param->type, param->flags);
    fail_expectation("a type that calls/arguments.c can make; add it there");
}

static c10l_value choose_single(theme *shared, const c10l_param *param, const role *part,
                                argument_memory *memory) {
    choices *from = shared->from;
    switch (param->type) {
    case C10L_TYPE_TENSOR:
        return (c10l_value){.tag = C10L_TAG_TENSOR,
                            .tensor = choose_tensor(shared, part, is_out_param(param))};
    case C10L_TYPE_SCALAR:
        memory->scalars[0] = choose_scalar(from);
        return (c10l_value){.tag = C10L_TAG_SCALAR, .scalar = memory->scalars};
    case C10L_TYPE_INT:
        return (c10l_value){.tag = C10L_TAG_INT, .integer = choose_int(shared, part)};
    case C10L_TYPE_FLOAT:
        return (c10l_value){.tag = C10L_TAG_FLOAT, .real = choose_real(from)};
    case C10L_TYPE_BOOL:
        return (c10l_value){.tag = C10L_TAG_BOOL, .integer = choose_bool(from, part)};
    case C10L_TYPE_STRING:
        return (c10l_value){.tag = C10L_TAG_STRING,
                            .string = choose_string(from, part->pattern, memory)};
    case C10L_TYPE_DTYPE:
        return (c10l_value){.tag = C10L_TAG_DTYPE, .integer = choose_dtype(from)};
    case C10L_TYPE_DEVICE:
        return (c10l_value){.tag = C10L_TAG_DEVICE, .integer = choose_device(from)};
    case C10L_TYPE_GENERATOR:
        return (c10l_value){.tag = C10L_TAG_GENERATOR,
                            .generator = c10l_defer(c10l_generator_new(1))};
    case C10L_TYPE_MEMORY_FORMAT:
        return (c10l_value){.tag = C10L_TAG_MEMORY_FORMAT,
                            .integer =
                                choose_integer(from, C10L_PRESERVE_FORMAT, C10L_CHANNELS_LAST_3D)};
    case C10L_TYPE_LAYOUT:
        return (c10l_value){.tag = C10L_TAG_LAYOUT,
                            .integer = choose_integer(from, C10L_STRIDED, C10L_STRIDED)};
    default:
        fail_for_type(param);
    }
}

static c10l_value choose_several(theme *shared, const c10l_param *param, const role *part,
                                 argument_memory *memory) {
    if (param->type == C10L_TYPE_TENSOR)
        return choose_tensors(shared, param, part, memory->tensors);
    if (param->type == C10L_TYPE_INT)
        return choose_ints(shared, param, part, &memory->integers);

    const int32_t count = choose_length(shared, param, part);
    switch (param->type) {
    case C10L_TYPE_SCALAR:
        for (int32_t i = 0; i < count; i++)
            memory->scalars[i] = choose_scalar(shared->from);
        return (c10l_value){.tag = C10L_TAG_SCALAR_LIST, .count = count, .scalar = memory->scalars};
    case C10L_TYPE_FLOAT:
        for (int32_t i = 0; i < count; i++)
            memory->reals[i] = choose_real(shared->from);
        return (c10l_value){.tag = C10L_TAG_FLOAT_LIST, .count = count, .reals = memory->reals};
    case C10L_TYPE_BOOL:
        for (int32_t i = 0; i < count; i++)
            memory->integers.sizes[i] = choose_below(shared->from, 2);
        return (c10l_value){
            .tag = C10L_TAG_BOOL_LIST, .count = count, .integers = memory->integers.sizes};
    default:
        fail_for_type(param);
    }
}

c10l_value choose_argument(theme *shared, const c10l_schema *schema, int32_t index,
                           argument_memory *memory) {
    const c10l_param *param = &schema->params[index];
    const bool may_be_left = param->flags & (C10L_PARAM_HAS_DEFAULT | C10L_PARAM_OPTIONAL);
    if (may_be_left && !one_time_in(shared->from, 2))
        return param->default_value;

    const role *part = find_role(schema, param);
    if (param->flags & C10L_PARAM_LIST)
        return choose_several(shared, param, part, memory);
    return choose_single(shared, param, part, memory);
}
