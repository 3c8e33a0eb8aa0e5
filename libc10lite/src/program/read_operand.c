/* Reads the arguments of nodes, and converts them to what our ops take. */
#include "dispatch/value.h"
#include "program/reader.h"
#include "program/run.h"

#include <inttypes.h>
#include <math.h>

static c10i_operand code(c10l_tag tag, int64_t integer) {
    return c10i_constant_operand((c10l_value){.tag = tag, .integer = integer});
}

static const char *string_of(c10i_reader *reader, const c10i_element *value) {
    return c10i_expect(reader, value, C10I_JSON_STRING, value ? value->key : "name")->string;
}

static int64_t integer_of(c10i_reader *reader, const c10i_element *value) {
    return c10i_expect(reader, value, C10I_JSON_INT, value->key)->integer;
}

static double real_of(c10i_reader *reader, const c10i_element *value) {
    if (value && value->kind == C10I_JSON_INT)
        return (double)value->integer;
    if (value && value->kind == C10I_JSON_STRING) {
        if (strcmp(value->string, "NaN") == 0)
            return NAN;
        if (strcmp(value->string + (*value->string == '-'), "Infinity") == 0)
            return *value->string == '-' ? -INFINITY : INFINITY;
    }
    return c10i_expect(reader, value, C10I_JSON_REAL, "as_float")->real;
}

/* The device that the model was on stands for the program's. */
static c10i_operand read_device(c10i_reader *reader, const c10i_element *device) {
    const char *type = string_of(reader, c10i_find(device, "type"));
    if (strcmp(type, "meta") == 0)
        return code(C10L_TAG_DEVICE, c10l_device_parse("meta"));
    if (strcmp(type, "cpu") == 0 && !reader->was_on_cpu)
        return code(C10L_TAG_DEVICE, C10L_CPU);
    return (c10i_operand){.source = C10I_FROM_DEVICE};
}

static c10i_operand read_memory_format(c10i_reader *reader, int64_t number) {
    static const int8_t formats[] = {C10L_CONTIGUOUS_FORMAT, C10L_CHANNELS_LAST,
                                     C10L_CHANNELS_LAST_3D, C10L_PRESERVE_FORMAT};
    if (number >= 1 && number <= C10I_COUNT_OF(formats))
        return code(C10L_TAG_MEMORY_FORMAT, formats[number - 1]);
    c10i_refuse(reader, C10L_ERROR_FORMAT, "there is no memory format %" PRId64, number);
    return c10i_constant_operand((c10l_value){0});
}

static c10i_operand read_complex(c10i_reader *reader, const c10i_element *parts) {
    c10l_scalar *scalar = c10i_new_items(reader, 1, sizeof *scalar);
    if (scalar)
        *scalar = (c10l_scalar){C10L_SCALAR_COMPLEX, 0, real_of(reader, c10i_find(parts, "real")),
                                real_of(reader, c10i_find(parts, "imag"))};
    return c10i_constant_operand((c10l_value){.tag = C10L_TAG_SCALAR, .scalar = scalar});
}

/* `kind` is the first `length` characters of the key of an argument, or of the list that it is in.
 */
static c10i_operand read_single(c10i_reader *reader, const c10i_scope *scope, const char *kind,
                                size_t length, const c10i_element *value) {
    enum { TENSOR, INT, NONE, BOOL, FLOAT, NAME, STRING, DTYPE, DEVICE, FORMAT, LAYOUT, COMPLEX };
    static const char kinds[][20] = {
        "as_tensor",  "as_int",           "as_none",      "as_bool",
        "as_float",   "as_name",          "as_string",    "as_scalar_type",
        "as_device",  "as_memory_format", "as_layout",    "as_complex",
        "as_sym_int", "as_sym_bool",      "as_sym_float", "as_optional_tensor"};
    int found = 0;
    while (found < C10I_COUNT_OF(kinds) &&
           (strlen(kinds[found]) != length || memcmp(kinds[found], kind, length) != 0))
        found++;
    switch (found) {
    case TENSOR:
        value = c10i_find(value, "name");
        /* fall through */
    case NAME:
        return c10i_slot_operand(c10i_slot_named(reader, scope, string_of(reader, value)));
    case INT:
        return code(C10L_TAG_INT, integer_of(reader, value));
    case NONE:
        return c10i_constant_operand((c10l_value){0});
    case BOOL:
        return code(C10L_TAG_BOOL, c10i_expect(reader, value, C10I_JSON_BOOL, kind)->integer);
    case FLOAT:
        return c10i_constant_operand(c10i_float_value(real_of(reader, value)));
    case STRING:
        return c10i_constant_operand((c10l_value){
            .tag = C10L_TAG_STRING, .string = c10i_keep_string(reader, string_of(reader, value))});
    case DTYPE:
        return code(C10L_TAG_DTYPE, c10i_read_dtype(reader, value));
    case DEVICE:
        return read_device(reader, value);
    case FORMAT:
        return read_memory_format(reader, integer_of(reader, value));
    case LAYOUT:
        if (integer_of(reader, value) != C10I_STRIDED_CODE)
            c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED, "only strided tensors are supported");
        return code(C10L_TAG_LAYOUT, C10L_STRIDED);
    case COMPLEX:
        return read_complex(reader, value);
    case C10I_COUNT_OF(kinds):
        c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED, "an argument '%.80s' is not supported",
                    kind);
        return c10i_constant_operand((c10l_value){0});
    default: /* one of the above, inside a union of its own */
        value = c10i_variant(reader, value);
        return read_single(reader, scope, value->key, strlen(value->key), value);
    }
}

c10i_operand c10i_read_operand(c10i_reader *reader, const c10i_scope *scope,
                               const c10i_element *argument) {
    const c10i_element *value = c10i_variant(reader, argument);
    const size_t length = strlen(value->key);
    c10i_operand operand = {.source = C10I_FROM_ITEMS, .value.count = value->count};
    if (value->kind != C10I_JSON_ARRAY || length == 0) {
        operand = read_single(reader, scope, value->key, length, value);
    } else {
        operand.items = c10i_new_items(reader, value->count, sizeof operand);
        for (int32_t i = 0; i < value->count && reader->status == C10L_OK; i++)
            operand.items[i] = read_single(reader, scope, value->key, length - 1, &value->items[i]);
    }
    return reader->status == C10L_OK ? operand : c10i_constant_operand((c10l_value){0});
}

static c10l_tag tag_of(const c10i_reader *reader, const c10i_operand *operand) {
    if (operand->source == C10I_FROM_SLOT)
        return reader->graph->slots[operand->slot].tag;
    return operand->source == C10I_FROM_CONSTANT ? operand->value.tag : C10L_TAG_DEVICE;
}

static c10i_operand as_tensor(c10i_reader *reader, c10i_operand number) {
    if (number.source == C10I_FROM_SLOT)
        return c10i_add_helper_step(reader, (c10i_step){.kind = C10I_STEP_WRAP}, &number, 1);
    const c10l_scalar scalar = c10i_scalar_of(&number.value);
    c10l_tensor *tensor = c10i_arena_hold(&reader->graph->arena, c10l_tensor_from_number(&scalar));
    return c10i_constant_operand(c10i_tensor_value(c10i_checked(reader, tensor)));
}

/* A list of constants is put together once. */
static c10i_operand as_list(c10i_reader *reader, c10i_operand list, c10l_tag tag) {
    list.value.tag = tag;
    for (int32_t i = 0; i < list.value.count; i++) {
        if (list.items[i].source != C10I_FROM_CONSTANT)
            return list;
    }
    c10l_scalar *room = c10i_new_items(reader, list.value.count, c10i_list_item_size(tag));
    c10l_value value = {0};
    if (room && c10i_assemble_list(NULL, &list, room, &value) != C10L_OK)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "%s", c10l_last_error_message());
    return c10i_constant_operand(value);
}

static c10i_operand repeated(c10i_reader *reader, c10i_operand item, int32_t count) {
    c10i_operand *items = c10i_new_items(reader, count, sizeof item);
    for (int32_t i = 0; items && i < count; i++)
        items[i] = item;
    return (c10i_operand){C10I_FROM_ITEMS, .value.count = items ? count : 0, .items = items};
}

c10i_operand c10i_fit_operand(c10i_reader *reader, c10i_operand operand, const c10l_param *param,
                              int32_t repeats) {
    if (reader->status != C10L_OK)
        return c10i_constant_operand((c10l_value){0});
    const c10l_tag wanted = c10i_tag_of(param);
    const c10l_tag given = tag_of(reader, &operand);
    const bool is_number = c10i_is_number_tag(given) || given == C10L_TAG_SCALAR;
    if (is_number && param->flags & C10L_PARAM_LIST)
        operand = repeated(reader, operand, repeats);

    if (operand.source == C10I_FROM_ITEMS && param->flags & C10L_PARAM_LIST)
        return as_list(reader, operand, wanted);
    if (operand.source == C10I_FROM_ITEMS)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "argument '%s' is a list", param->name);
    if (is_number && wanted == C10L_TAG_TENSOR)
        return as_tensor(reader, operand);
    if (operand.source != C10I_FROM_CONSTANT)
        return operand;
    if (given == C10L_TAG_NONE && !(param->flags & C10L_PARAM_OPTIONAL))
        return c10i_constant_operand(param->default_value);
    if (given == C10L_TAG_BOOL && (wanted == C10L_TAG_INT || wanted == C10L_TAG_FLOAT))
        return code(C10L_TAG_INT, operand.value.integer);
    if (given == C10L_TAG_INT && wanted == C10L_TAG_BOOL)
        return code(C10L_TAG_BOOL, operand.value.integer != 0);
    return operand;
}
