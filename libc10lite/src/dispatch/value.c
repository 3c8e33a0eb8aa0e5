/* Copying, freeing and naming boxed values. */
#include "dispatch/value.h"

#include <string.h>

_Static_assert(sizeof(c10l_value) == 16, "a boxed value is two words");

const char *c10i_tag_name(c10l_tag tag) {
    static const char *const names[] = {
        [C10L_TAG_NONE] = "None",
        [C10L_TAG_BOOL] = "bool",
        [C10L_TAG_INT] = "int",
        [C10L_TAG_FLOAT] = "float",
        [C10L_TAG_SCALAR] = "Scalar",
        [C10L_TAG_DTYPE] = "ScalarType",
        [C10L_TAG_DEVICE] = "Device",
        [C10L_TAG_STRING] = "str",
        [C10L_TAG_TENSOR] = "Tensor",
        [C10L_TAG_TENSOR_LIST] = "Tensor[]",
        [C10L_TAG_INT_LIST] = "int[]",
        [C10L_TAG_FLOAT_LIST] = "float[]",
        [C10L_TAG_BOOL_LIST] = "bool[]",
        [C10L_TAG_GENERATOR] = "Generator",
        [C10L_TAG_SCALAR_LIST] = "Scalar[]",
        [C10L_TAG_MEMORY_FORMAT] = "MemoryFormat",
        [C10L_TAG_LAYOUT] = "Layout",
        [C10L_TAG_SYM_INT] = "SymInt",
        [C10L_TAG_SYM_INT_LIST] = "SymInt[]",
    };
    const bool is_known = tag >= 0 && tag < C10I_COUNT_OF(names) && names[tag];
    return is_known ? names[tag] : "a value with an unknown tag";
}

const char *c10i_type_name(const c10l_param *param) {
    if (!(param->flags & C10L_PARAM_SYMBOLIC))
        return c10i_tag_name(c10i_tag_of(param));
    return c10i_tag_name(param->flags & C10L_PARAM_LIST ? C10L_TAG_SYM_INT_LIST : C10L_TAG_SYM_INT);
}

c10l_tag c10i_tag_of(const c10l_param *param) {
    static const struct {
        c10l_tag single;
        c10l_tag list; /* 0 if there are no lists of the type */
    } tags[] = {
        [C10L_TYPE_TENSOR] = {C10L_TAG_TENSOR, C10L_TAG_TENSOR_LIST},
        [C10L_TYPE_SCALAR] = {C10L_TAG_SCALAR, C10L_TAG_SCALAR_LIST},
        [C10L_TYPE_INT] = {C10L_TAG_INT, C10L_TAG_INT_LIST},
        [C10L_TYPE_FLOAT] = {C10L_TAG_FLOAT, C10L_TAG_FLOAT_LIST},
        [C10L_TYPE_BOOL] = {C10L_TAG_BOOL, C10L_TAG_BOOL_LIST},
        [C10L_TYPE_STRING] = {C10L_TAG_STRING},
        [C10L_TYPE_DTYPE] = {C10L_TAG_DTYPE},
        [C10L_TYPE_DEVICE] = {C10L_TAG_DEVICE},
        [C10L_TYPE_GENERATOR] = {C10L_TAG_GENERATOR},
        [C10L_TYPE_MEMORY_FORMAT] = {C10L_TAG_MEMORY_FORMAT},
        [C10L_TYPE_LAYOUT] = {C10L_TAG_LAYOUT},
    };
    C10I_ASSERT(param->type >= 0 && param->type < C10I_COUNT_OF(tags));
    return param->flags & C10L_PARAM_LIST ? tags[param->type].list : tags[param->type].single;
}

c10l_scalar c10i_scalar_of(const c10l_value *value) {
    switch (value->tag) {
    case C10L_TAG_BOOL:
        return *C10L_TRUTH(value->integer);
    case C10L_TAG_INT:
        return *C10L_INT(value->integer);
    case C10L_TAG_FLOAT:
        return *C10L_FLOAT(value->real);
    case C10L_TAG_SCALAR:
        return *value->scalar;
    default:
        return (c10l_scalar){.kind = C10L_SCALAR_NONE};
    }
}

c10l_tensor *const *c10i_value_tensors(const c10l_value *value, int32_t *count) {
    if (value->tag == C10L_TAG_TENSOR_LIST) {
        *count = value->count;
        return value->tensors;
    }
    *count = value->tag == C10L_TAG_TENSOR;
    return &value->tensor;
}

static void *copy_bytes(const void *from, size_t bytes) {
    if (!from && bytes > 0) {
        c10i_null_argument("value_copy", "from");
        return NULL;
    }
    void *copy = c10i_malloc(bytes);
    if (copy && bytes > 0)
        memcpy(copy, from, bytes);
    return copy;
}

static c10l_tensor *const *copy_tensors(const c10l_value *from) {
    for (int32_t i = 0; i < from->count; i++) {
        if (!from->tensors || !from->tensors[i]) {
            c10i_null_argument("value_copy", "from");
            return NULL;
        }
    }
    c10l_tensor_list *list = c10i_tensor_list_new(from->count);
    for (int32_t i = 0; list && i < from->count; i++)
        list->items[i] = c10l_retain(from->tensors[i]);
    return list ? list->items : NULL;
}

c10l_status c10i_check_symbols(const c10l_value *value, const char *function, const char *name) {
    const bool is_list = value->tag == C10L_TAG_SYM_INT_LIST;
    c10l_sym_int *const *items = is_list ? value->sym_ints : &value->sym_int;
    const int32_t count = is_list ? value->count : 1;
    if (count < 0)
        return c10l_fail(C10L_ERROR_TYPE, "%s: argument '%s' has %d items", function, name, count);
    for (int32_t i = 0; i < count; i++) {
        if (!items || !c10i_is_object(items[i]))
            return c10i_null_argument(function, name);
    }
    return C10L_OK;
}

static c10l_status copy_symbols(c10l_value *value) {
    C10I_TRY(c10i_check_symbols(value, "value_copy", "from"));
    if (value->tag == C10L_TAG_SYM_INT)
        return c10i_status_of(c10l_retain(value->sym_int));
    value->sym_ints = (c10l_sym_int *const *)copy_bytes(
        (const void *)value->sym_ints, (size_t)value->count * sizeof(c10l_sym_int *));
    for (int32_t i = 0; value->sym_ints && i < value->count; i++)
        c10l_retain(value->sym_ints[i]);
    return c10i_status_of((const void *)value->sym_ints);
}

static c10l_status take_ownership(c10l_value *value) {
    if (value->tag >= C10L_TAG_TENSOR_LIST && value->count < 0)
        return c10l_fail(C10L_ERROR_VALUE, "value_copy: a list has %d items", value->count);
    switch (value->tag) {
    case C10L_TAG_SCALAR:
        value->scalar = copy_bytes(value->scalar, sizeof *value->scalar);
        return c10i_status_of(value->scalar);
    case C10L_TAG_STRING:
        value->string = copy_bytes(value->string, value->string ? strlen(value->string) + 1 : 1);
        return c10i_status_of(value->string);
    case C10L_TAG_TENSOR:
        return c10l_retain(value->tensor) ? C10L_OK : c10i_null_argument("value_copy", "from");
    case C10L_TAG_GENERATOR:
        return c10l_retain(value->generator) ? C10L_OK : c10i_null_argument("value_copy", "from");
    case C10L_TAG_TENSOR_LIST:
        value->tensors = copy_tensors(value);
        return c10i_status_of((const void *)value->tensors);
    case C10L_TAG_INT_LIST:
    case C10L_TAG_BOOL_LIST:
    case C10L_TAG_FLOAT_LIST:
        value->integers = copy_bytes(value->integers, (size_t)value->count * sizeof(int64_t));
        return c10i_status_of(value->integers);
    case C10L_TAG_SCALAR_LIST:
        value->scalar = copy_bytes(value->scalar, (size_t)value->count * sizeof *value->scalar);
        return c10i_status_of(value->scalar);
    case C10L_TAG_SYM_INT:
    case C10L_TAG_SYM_INT_LIST:
        return copy_symbols(value);
    default:
        return C10L_OK;
    }
}

c10l_status c10l_value_copy(c10l_value *to, const c10l_value *from) {
    if (!to || !from)
        return c10i_null_argument("value_copy", to ? "from" : "to");
    c10l_value copy = *from;
    const c10l_status status = take_ownership(&copy);
    *to = status == C10L_OK ? copy : (c10l_value){0};
    return status;
}

/* Not inlined, so that clearing any other value saves no registers for the loop. */
static __attribute__((noinline)) void free_symbols(const c10l_value *list) {
    for (int32_t i = 0; list->sym_ints && i < list->count; i++)
        c10l_release(list->sym_ints[i]);
    free((void *)list->sym_ints);
}

void c10l_value_clear(c10l_value *value) {
    if (!value)
        return;
    switch (value->tag) {
    case C10L_TAG_TENSOR:
        c10l_release(value->tensor);
        break;
    case C10L_TAG_GENERATOR:
        c10l_release(value->generator);
        break;
    case C10L_TAG_TENSOR_LIST:
        c10l_release(c10i_tensor_list_of(value->tensors));
        break;
    case C10L_TAG_SYM_INT:
        c10l_release(value->sym_int);
        break;
    case C10L_TAG_SYM_INT_LIST:
        free_symbols(value);
        break;
    case C10L_TAG_SCALAR:
    case C10L_TAG_STRING:
    case C10L_TAG_INT_LIST:
    case C10L_TAG_BOOL_LIST:
    case C10L_TAG_FLOAT_LIST:
    case C10L_TAG_SCALAR_LIST:
        free((void *)value->string); /* these members are all one pointer */
        break;
    default:
        break;
    }
    *value = (c10l_value){0};
}

void c10i_values_clear(c10l_value *values, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (values[i].tag != C10L_TAG_NONE)
            c10l_value_clear(&values[i]);
    }
}
