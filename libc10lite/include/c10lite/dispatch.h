/* The operator table and the boxed way to call it. */
#ifndef C10LITE_DISPATCH_H
#define C10LITE_DISPATCH_H

#include <c10lite/object.h>
#include <c10lite/value.h>

enum { C10L_MAX_PARAMS = 32, C10L_MAX_RESULTS = 8 };

typedef int32_t c10l_type;
enum {
    C10L_TYPE_TENSOR = 0,
    C10L_TYPE_SCALAR = 1,
    C10L_TYPE_INT = 2,
    C10L_TYPE_FLOAT = 3,
    C10L_TYPE_BOOL = 4,
    C10L_TYPE_STRING = 5,
    C10L_TYPE_DTYPE = 6,
    C10L_TYPE_DEVICE = 7,
    C10L_TYPE_GENERATOR = 8,
    C10L_TYPE_MEMORY_FORMAT = 9,
    C10L_TYPE_LAYOUT = 10,
};

enum {
    C10L_PARAM_OPTIONAL = 1,
    C10L_PARAM_LIST = 2,
    C10L_PARAM_OPTIONAL_ITEMS = 4, /* Tensor?[] */
    C10L_PARAM_KEYWORD_ONLY = 8,
    C10L_PARAM_HAS_DEFAULT = 16,
    C10L_PARAM_WRITTEN = 32,  /* Tensor(a!) */
    C10L_PARAM_SYMBOLIC = 64, /* SymInt, whose type is C10L_TYPE_INT */
};

/* One parameter or result of a schema. */
typedef struct c10l_param {
    const char *name; /* "" for a result that has none */
    c10l_type type;
    uint16_t flags;
    char alias;     /* the letter in Tensor(a), or 0 */
    uint8_t length; /* the 2 in int[2], for which Python takes one int in place of a list; or 0 */
    c10l_value default_value;
} c10l_param;

typedef struct c10l_schema {
    const char *name; /* "namespace::name", then ".overload" if it has one */
    const char *text;
    const c10l_param *params;
    const c10l_param *results;
    int32_t param_count;
    int32_t result_count;
} c10l_schema;

/* An operator. It is no counted object: a handle and its schema stay valid for good. */
typedef struct c10l_op c10l_op;

/* `name` is as in c10l_schema; built-in ops are in the namespace "aten", which may be left out. */
C10L_API const c10l_op *c10l_op_find(const char *name);

/* Walks the table: NULL gives the first op, and the last gives NULL. */
C10L_API const c10l_op *c10l_op_next(const c10l_op *op);

/* Walks the overloads of `name`, such as "max" or "my::op", as c10l_op_next walks the table. */
C10L_API const c10l_op *c10l_op_next_overload(const char *name, const c10l_op *op);

C10L_API const c10l_schema *c10l_op_schema(const c10l_op *op);

/* False once the op's definition has been undone; calls to it then fail. */
C10L_API bool c10l_op_is_defined(const c10l_op *op);

/* Whether the op is made of other ops, on back ends that have no kernel of their own for it. */
C10L_API bool c10l_op_is_composite(const c10l_op *op);

/* Calls an op with `count` arguments in schema order; the rest take their defaults. On success the
 * caller owns the schema's number of `results`; on failure they are all None.
 *
 * A SymInt argument may be symbolic, and only then may a SymInt result be. Where an int, a float or
 * a Scalar is wanted, a symbolic value stands for its number. */
C10L_API c10l_status c10l_op_call(const c10l_op *op, const c10l_value *args, int32_t count,
                                  c10l_value *results);

/* Calls an op with the given keys in place of those from the arguments and the thread. A boxed
 * kernel passes a call on by giving the keys that it received. */
C10L_API c10l_status c10l_op_redispatch(const c10l_op *op, c10l_keyset keys, const c10l_value *args,
                                        int32_t count, c10l_value *results);

/* The keys that c10l_op_call would start with on this thread, or 0 if the arguments are wrong. */
C10L_API c10l_keyset c10l_op_keys(const c10l_op *op, const c10l_value *args, int32_t count);

/* Describes, without making it, the call that c10l_op_call would make on this thread: its keys, and
 * the kernels that would run if each passed the call on. */
C10L_API c10l_string *c10l_op_explain(const c10l_op *op, const c10l_value *args, int32_t count);

#endif
