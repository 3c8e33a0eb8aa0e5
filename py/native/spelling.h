/* ATen's spelling of our ops, for the stand-in's `torch.ops.aten`. cffi reads this file too. */
#pragma once

#include <c10lite/dispatch.h>

/* The fields of c10i_spelling, which src/ops/aten/spelling.h explains. */
typedef struct c10l_python_spelling {
    const c10l_schema *schema;
    const c10l_op *op;
    const int8_t *sources;
    const c10l_value *constants;
    uint32_t copied;
    const int8_t *targets;
} c10l_python_spelling;

/* Gives a new reference to the object that the fields borrow from. */
C10L_API void *c10l_python_find_spelling(const char *name, c10l_python_spelling *fields);

/* Each overload whose schema is not that of one of our ops, as in "add.Tensor". NULL at the end. */
C10L_API const char *c10l_python_respelled_name(int32_t index);
