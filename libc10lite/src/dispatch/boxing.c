/* Moves arguments between typed structs and boxed values, led by the schema, and checks them. */
#include "dispatch/boxing.h"

#include "device/registry.h"
#include "tensor/scalar.h"

#include <inttypes.h>

static bool has_flag(const c10l_param *param, int flag) {
    return (param->flags & flag) != 0;
}

static c10l_value box_integer(c10l_tag tag, int64_t integer) {
    return (c10l_value){.tag = tag, .integer = integer};
}

c10l_value c10i_box_scalar(const c10l_scalar *scalar) {
    switch (scalar->kind) {
    case C10L_SCALAR_NONE:
        return (c10l_value){0};
    case C10L_SCALAR_BOOL:
        return box_integer(C10L_TAG_BOOL, scalar->integer);
    case C10L_SCALAR_INT:
        return box_integer(C10L_TAG_INT, scalar->integer);
    case C10L_SCALAR_FLOAT:
        return (c10l_value){.tag = C10L_TAG_FLOAT, .real = scalar->real};
    default:
        return (c10l_value){.tag = C10L_TAG_SCALAR, .scalar = scalar};
    }
}

/* A count that no list can have becomes -1, which the checks refuse. */
static int32_t box_count(int64_t count) {
    return count < 0 || count > INT32_MAX ? -1 : (int32_t)count;
}

/* The structs of all the lists have the layout of c10l_ints, and a boxed list's items are all one
 * pointer. So bytes are copied, which C allows between any types. */
static c10l_value box_list(const c10l_param *param, const void *field) {
    c10l_ints list;
    memcpy(&list, field, sizeof list);
    if (!list.items && list.count == 0 && has_flag(param, C10L_PARAM_OPTIONAL))
        return (c10l_value){0};
    return (c10l_value){
        .tag = c10i_tag_of(param), .count = box_count(list.count), .integers = list.items};
}

static c10l_value box_field(const c10l_param *param, const void *field) {
    const c10l_value none = {0};
    const bool optional = has_flag(param, C10L_PARAM_OPTIONAL);
    if (has_flag(param, C10L_PARAM_LIST))
        return box_list(param, field);
    switch (param->type) {
    case C10L_TYPE_TENSOR: {
        c10l_tensor *tensor = *(c10l_tensor *const *)field;
        return tensor == C10L_NONE ? none : (c10l_value){.tag = C10L_TAG_TENSOR, .tensor = tensor};
    }
    case C10L_TYPE_GENERATOR: {
        c10l_generator *generator = *(c10l_generator *const *)field;
        return generator == C10L_DEFAULT_GENERATOR
                   ? none
                   : (c10l_value){.tag = C10L_TAG_GENERATOR, .generator = generator};
    }
    case C10L_TYPE_SCALAR:
        return c10i_box_scalar(field);
    case C10L_TYPE_INT: {
        const c10l_optional_int *maybe = field;
        if (optional && !maybe->present)
            return none;
        return box_integer(C10L_TAG_INT, optional ? maybe->value : *(const int64_t *)field);
    }
    case C10L_TYPE_FLOAT: {
        const c10l_optional_float *maybe = field;
        if (optional && !maybe->present)
            return none;
        return (c10l_value){.tag = C10L_TAG_FLOAT,
                            .real = optional ? maybe->value : *(const double *)field};
    }
    case C10L_TYPE_BOOL: {
        const c10l_optional_int *maybe = field;
        if (optional && !maybe->present)
            return none;
        return box_integer(C10L_TAG_BOOL, optional ? maybe->value : *(const bool *)field);
    }
    case C10L_TYPE_MEMORY_FORMAT:
    case C10L_TYPE_LAYOUT: {
        _Static_assert(C10L_MEMORY_FORMAT_AUTO == C10L_LAYOUT_AUTO, "one value means absent");
        const int64_t code = *(const int64_t *)field;
        return code == C10L_MEMORY_FORMAT_AUTO ? none : box_integer(c10i_tag_of(param), code);
    }
    case C10L_TYPE_STRING: {
        const char *string = *(const char *const *)field;
        return optional && !string ? none : (c10l_value){.tag = C10L_TAG_STRING, .string = string};
    }
    default: {
        _Static_assert(C10L_DTYPE_AUTO == -1 && C10L_DEVICE_AUTO == -1, "one value means absent");
        const int32_t code = *(const int32_t *)field;
        return code == C10L_DTYPE_AUTO ? none : box_integer(c10i_tag_of(param), code);
    }
    }
}

c10l_value c10i_call_arg(const c10i_call *call, int32_t index) {
    if (call->values)
        return call->values[index];
    const c10l_op *op = call->op;
    return box_field(&op->schema->params[index], (const char *)call->args + op->offsets[index]);
}

void c10i_unbox_field(const c10l_param *param, const c10l_value *value, void *field) {
    const bool present = value->tag != C10L_TAG_NONE;
    const bool optional = has_flag(param, C10L_PARAM_OPTIONAL);
    if (has_flag(param, C10L_PARAM_LIST)) {
        memcpy(field, &(c10l_ints){value->integers, value->count}, sizeof(c10l_ints));
        return;
    }
    switch (param->type) {
    case C10L_TYPE_TENSOR:
        *(c10l_tensor **)field = present ? value->tensor : C10L_NONE;
        break;
    case C10L_TYPE_GENERATOR:
        *(c10l_generator **)field = present ? value->generator : C10L_DEFAULT_GENERATOR;
        break;
    case C10L_TYPE_SCALAR:
        *(c10l_scalar *)field = c10i_scalar_of(value);
        break;
    case C10L_TYPE_INT:
        if (optional)
            *(c10l_optional_int *)field = (c10l_optional_int){present, value->integer};
        else
            *(int64_t *)field = value->integer;
        break;
    case C10L_TYPE_FLOAT:
        if (optional)
            *(c10l_optional_float *)field = (c10l_optional_float){present, value->real};
        else
            *(double *)field = value->real;
        break;
    case C10L_TYPE_BOOL:
        if (optional)
            *(c10l_optional_int *)field = (c10l_optional_int){present, value->integer != 0};
        else
            *(bool *)field = value->integer != 0;
        break;
    case C10L_TYPE_MEMORY_FORMAT:
    case C10L_TYPE_LAYOUT:
        *(int64_t *)field = present ? value->integer : C10L_MEMORY_FORMAT_AUTO;
        break;
    case C10L_TYPE_STRING:
        *(const char **)field = value->string;
        break;
    default:
        *(int32_t *)field = present ? (int32_t)value->integer : C10L_DTYPE_AUTO;
    }
}

void c10i_unbox(const c10l_op *op, const c10l_value *values, void *args) {
    for (int32_t i = 0; i < op->schema->param_count; i++)
        c10i_unbox_field(&op->schema->params[i], &values[i], (char *)args + op->offsets[i]);
}

/* Gives the value the parameter's type, if it has it or converts to it. */
static bool coerce(const c10l_param *param, c10l_value *value) {
    const c10l_tag wanted = c10i_tag_of(param);
    if (value->tag == C10L_TAG_NONE ||
        (value->tag == C10L_TAG_TENSOR && value->tensor == C10L_NONE)) {
        *value = (c10l_value){0};
        return has_flag(param, C10L_PARAM_OPTIONAL);
    }
    if (wanted == C10L_TAG_FLOAT && value->tag == C10L_TAG_INT)
        *value = (c10l_value){.tag = C10L_TAG_FLOAT, .real = (double)value->integer};
    if (wanted == C10L_TAG_SCALAR)
        return value->tag >= C10L_TAG_BOOL && value->tag <= C10L_TAG_SCALAR;
    return value->tag == wanted;
}

static C10I_COLD c10l_status fail_value(const c10l_op *op, const c10l_param *param,
                                        const char *problem, int64_t number) {
    return c10l_fail(C10L_ERROR_TYPE, "%s: argument '%s' %s %" PRId64, op->short_name, param->name,
                     problem, number);
}

static c10l_status accept_tensors(const c10l_op *op, const c10l_param *param,
                                  const c10l_value *value, const c10i_use_scope *uses,
                                  c10l_keyset *keys) {
    int32_t count;
    c10l_tensor *const *tensors = c10i_value_tensors(value, &count);
    for (int32_t i = 0; i < count; i++) {
        if (!tensors[i])
            return c10i_null_argument(op->short_name, param->name);
        c10i_note_use(uses, tensors[i]);
        if (tensors[i] != C10L_NONE)
            *keys |= c10i_keys_of(tensors[i]);
        else if (!has_flag(param, C10L_PARAM_OPTIONAL_ITEMS))
            return fail_value(op, param, "must hold tensors, but has None at position", i);
    }
    return C10L_OK;
}

static c10l_status check_scalars(const c10l_op *op, const c10l_param *param,
                                 const c10l_scalar *scalars, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (!c10i_is_scalar_kind(scalars[i].kind))
            return fail_value(op, param, "is a scalar of the unknown kind", scalars[i].kind);
    }
    return C10L_OK;
}

/* Checks what a value of the right type holds. */
static c10l_status accept_contents(const c10l_op *op, const c10l_param *param,
                                   const c10l_value *value, const c10i_use_scope *uses,
                                   c10l_keyset *keys) {
    if (value->tag >= C10L_TAG_TENSOR_LIST) {
        if (!value->integers && value->count != 0)
            return c10i_null_argument(op->short_name, param->name);
        if (value->count < 0)
            return fail_value(op, param, "must have a length from 0 to", INT32_MAX);
    }
    switch (value->tag) {
    case C10L_TAG_TENSOR:
    case C10L_TAG_TENSOR_LIST:
        return accept_tensors(op, param, value, uses, keys);
    case C10L_TAG_GENERATOR:
        return value->generator ? C10L_OK : c10i_null_argument(op->short_name, param->name);
    case C10L_TAG_STRING:
        return value->string ? C10L_OK : c10i_null_argument(op->short_name, param->name);
    case C10L_TAG_SCALAR:
        if (!value->scalar)
            return c10i_null_argument(op->short_name, param->name);
        return check_scalars(op, param, value->scalar, 1);
    case C10L_TAG_SCALAR_LIST:
        return check_scalars(op, param, value->scalar, value->count);
    case C10L_TAG_MEMORY_FORMAT:
        if (value->integer < C10L_PRESERVE_FORMAT || value->integer > C10L_CHANNELS_LAST_3D)
            return fail_value(op, param, "is no memory format:", value->integer);
        return C10L_OK;
    case C10L_TAG_LAYOUT:
        if (value->integer != C10L_STRIDED)
            return fail_value(op, param, "is no layout:", value->integer);
        return C10L_OK;
    case C10L_TAG_DTYPE:
    case C10L_TAG_DEVICE: {
        const int64_t code = value->integer;
        if (code == C10L_DTYPE_INVALID && c10l_last_error() != C10L_OK)
            return c10l_last_error();
        if (value->tag == C10L_TAG_DTYPE)
            return c10i_is_dtype(code) ? C10L_OK : fail_value(op, param, "is no dtype:", code);
        if (code != (c10l_device)code || !c10i_is_device((c10l_device)code))
            return fail_value(op, param, "is no device:", code);
        *keys |= C10L_KEY_BIT(c10i_device_type((c10l_device)code));
        return C10L_OK;
    }
    default:
        return C10L_OK;
    }
}

c10l_status c10i_accept_arg(const c10l_op *op, const c10l_param *param, c10l_value *value,
                            const c10i_use_scope *uses, c10l_keyset *keys) {
    if (!coerce(param, value))
        return c10l_fail(C10L_ERROR_TYPE, "%s: argument '%s' must be %s, not %s", op->short_name,
                         param->name, c10i_type_name(param), c10i_tag_name(value->tag));
    return accept_contents(op, param, value, uses, keys);
}

/* Whether a field is plainly fine, which spares the common call the general check. */
static bool accept_quickly(const c10l_param *param, const void *field, const c10i_use_scope *uses,
                           c10l_keyset *keys) {
    if (has_flag(param, C10L_PARAM_LIST))
        return false;
    if (param->type == C10L_TYPE_TENSOR) {
        const c10l_tensor *tensor = *(c10l_tensor *const *)field;
        if (!c10i_is_object(tensor))
            return false;
        c10i_note_use(uses, tensor);
        *keys |= c10i_keys_of(tensor);
        return true;
    }
    if (param->type == C10L_TYPE_SCALAR)
        return c10i_is_scalar_kind(((const c10l_scalar *)field)->kind);
    return param->type <= C10L_TYPE_BOOL;
}

c10l_status c10i_accept_typed_args(const c10l_op *op, const void *args, const c10i_use_scope *uses,
                                   c10l_keyset *keys) {
    const c10l_schema schema = *op->schema; /* a copy, which no atomic step makes it read again */
    for (int32_t i = 0; i < schema.param_count; i++) {
        const c10l_param *param = &schema.params[i];
        const void *field = (const char *)args + op->offsets[i];
        if (!accept_quickly(param, field, uses, keys)) {
            c10l_value value = box_field(param, field);
            C10I_TRY(c10i_accept_arg(op, param, &value, uses, keys));
        }
    }
    return C10L_OK;
}

c10l_status c10i_accept_results(const c10l_op *op, c10l_value *results,
                                const c10i_use_scope *uses) {
    for (int32_t i = 0; i < op->schema->result_count; i++) {
        const c10l_param *result = &op->schema->results[i];
        if (results[i].tag == C10L_TAG_NONE && has_flag(result, C10L_PARAM_WRITTEN))
            continue;
        if (!coerce(result, &results[i]))
            return c10l_fail(C10L_ERROR_TYPE, "the kernel gave %s for result %d, which is %s",
                             c10i_tag_name(results[i].tag), i, c10i_type_name(result));
        c10l_keyset unused = 0;
        C10I_TRY(accept_contents(op, result, &results[i], uses, &unused));
    }
    return C10L_OK;
}
