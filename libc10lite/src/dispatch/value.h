/* Boxed values inside the library: their tags, and what they hold. */
#pragma once

#include "tensor/list.h"

#include <c10lite/dispatch.h>

/* What a value is, in the words of a schema: "Tensor", "int[]", "None". */
const char *c10i_tag_name(c10l_tag tag);

/* The same for what a parameter takes, which tells "SymInt" from "int". */
const char *c10i_type_name(const c10l_param *param);

/* The tag of a parameter's values. That of a Scalar stands for all the numbers' tags. */
c10l_tag c10i_tag_of(const c10l_param *param);

/* The number that a value holds, or an absent scalar for None. */
c10l_scalar c10i_scalar_of(const c10l_value *value);

/* Owning values, which take over the caller's reference. NULL gives None. An owning list of tensors
 * always points into a c10l_tensor_list. */
static inline c10l_value c10i_tensor_value(c10l_tensor *tensor) {
    return (c10l_value){.tag = tensor ? C10L_TAG_TENSOR : C10L_TAG_NONE, .tensor = tensor};
}

static inline c10l_value c10i_list_value(c10l_tensor_list *list) {
    if (!list)
        return (c10l_value){0};
    return (c10l_value){
        .tag = C10L_TAG_TENSOR_LIST, .count = (int32_t)list->count, .tensors = list->items};
}

/* The tensors in a value, which may be none. Some may be C10L_NONE. */
c10l_tensor *const *c10i_value_tensors(const c10l_value *value, int32_t *count);

/* Refuses a symbolic value that holds NULL, or has a negative length. */
c10l_status c10i_check_symbols(const c10l_value *value, const char *function, const char *name);

void c10i_values_clear(c10l_value *values, int32_t count);
