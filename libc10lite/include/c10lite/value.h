/* Boxed values: the arguments and results of any op in one type. */
#ifndef C10LITE_VALUE_H
#define C10LITE_VALUE_H

#include <c10lite/generator.h>
#include <c10lite/tensor.h>

/* How a tensor's elements are found in memory. There is one way so far. */
typedef int64_t c10l_layout;
enum { C10L_STRIDED = 0 };

/* An optional layout or memory format that is absent: the op chooses. */
enum { C10L_LAYOUT_AUTO = -1, C10L_MEMORY_FORMAT_AUTO = -1 };

/* An expression over named sizes; see sym_int.h. */
typedef struct c10l_sym_int c10l_sym_int;

typedef int32_t c10l_tag;
enum {
    C10L_TAG_NONE = 0,
    C10L_TAG_BOOL = 1,           /* integer */
    C10L_TAG_INT = 2,            /* integer */
    C10L_TAG_FLOAT = 3,          /* real */
    C10L_TAG_SCALAR = 4,         /* scalar: for a number that the three above cannot hold */
    C10L_TAG_DTYPE = 5,          /* integer */
    C10L_TAG_DEVICE = 6,         /* integer */
    C10L_TAG_STRING = 7,         /* string */
    C10L_TAG_TENSOR = 8,         /* tensor */
    C10L_TAG_GENERATOR = 9,      /* generator */
    C10L_TAG_MEMORY_FORMAT = 10, /* integer */
    C10L_TAG_LAYOUT = 11,        /* integer */
    C10L_TAG_SYM_INT = 12,       /* sym_int */
    C10L_TAG_TENSOR_LIST = 16,   /* tensors, count; C10L_NONE stands for an absent one */
    C10L_TAG_INT_LIST = 17,      /* integers, count */
    C10L_TAG_FLOAT_LIST = 18,    /* reals, count */
    C10L_TAG_BOOL_LIST = 19,     /* integers, count */
    C10L_TAG_SCALAR_LIST = 20,   /* scalar, which points to the first of them; count */
    C10L_TAG_SYM_INT_LIST = 21,  /* sym_ints, count */
};

/* An argument borrows what it points to. A result owns it, and is made with c10l_value_copy or by
 * storing a number, or a reference to a tensor or a SymInt. All zeros is None. */
typedef struct c10l_value {
    c10l_tag tag;
    int32_t count;
    union {
        int64_t integer;
        double real;
        const c10l_scalar *scalar;
        const char *string;
        c10l_tensor *tensor;
        c10l_generator *generator;
        c10l_tensor *const *tensors;
        const int64_t *integers;
        const double *reals;
        c10l_sym_int *sym_int;
        c10l_sym_int *const *sym_ints;
    };
} c10l_value;

/* Stores an owning copy of `from`, or None on failure. */
C10L_API c10l_status c10l_value_copy(c10l_value *to, const c10l_value *from);

/* Frees what an owning value holds and leaves None. */
C10L_API void c10l_value_clear(c10l_value *value);

#endif
