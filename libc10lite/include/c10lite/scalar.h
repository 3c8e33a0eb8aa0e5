/* A number that remembers its kind, since the kind takes part in type promotion. */
#ifndef C10LITE_SCALAR_H
#define C10LITE_SCALAR_H

#include <c10lite/api.h>

typedef int32_t c10l_scalar_kind;
enum {
    C10L_SCALAR_NONE = 0, /* an optional scalar that is absent; a NULL pointer means the same */
    C10L_SCALAR_BOOL = 1,
    C10L_SCALAR_INT = 2,
    C10L_SCALAR_UINT = 3, /* `integer` holds the bits of a uint64_t */
    C10L_SCALAR_FLOAT = 4,
    C10L_SCALAR_COMPLEX = 5,
};

/* A plain value with a fixed layout. Only the fields of its kind are read. */
typedef struct c10l_scalar {
    c10l_scalar_kind kind;
    int64_t integer;
    double real;
    double imag;
} c10l_scalar;

/* Scalar arguments, valid to the end of the enclosing block: c10l_fill_(x, C10L_FLOAT(0.5)). */
#define C10L_TRUTH(value) (&(const c10l_scalar){C10L_SCALAR_BOOL, (value) != 0, 0, 0})
#define C10L_INT(value) (&(const c10l_scalar){C10L_SCALAR_INT, (value), 0, 0})
#define C10L_FLOAT(value) (&(const c10l_scalar){C10L_SCALAR_FLOAT, 0, (value), 0})

#endif
