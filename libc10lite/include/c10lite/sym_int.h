/* Symbolic sizes: what a boxed call may give for a SymInt in place of a number. */
#ifndef C10LITE_SYM_INT_H
#define C10LITE_SYM_INT_H

#include <c10lite/value.h>

/* A c10l_sym_int is an expression over named sizes, with the number that it comes to in this call.
 * It is counted and never changes. Its limits count a shared part each time that it occurs. */
enum { C10L_SYM_MAX_DEPTH = 256, C10L_SYM_MAX_TERMS = 4096, C10L_SYM_MAX_NAME = 255 };

typedef int32_t c10l_sym_operator;
enum {
    C10L_SYM_INVALID = -1,
    C10L_SYM_NUMBER = 0, /* this and the next have no operands */
    C10L_SYM_NAMED = 1,
    C10L_SYM_ADD = 2,
    C10L_SYM_SUB = 3,
    C10L_SYM_MUL = 4,
    C10L_SYM_FLOOR_DIV = 5, /* Python's //, which rounds down */
    C10L_SYM_MOD = 6,       /* Python's %, which has the sign of the divisor */
    C10L_SYM_MIN = 7,
    C10L_SYM_MAX = 8,
};

C10L_API c10l_sym_int *c10l_sym_int_number(int64_t value);

/* The size called `name`, which is copied, and which is `value` in this call. */
C10L_API c10l_sym_int *c10l_sym_int_named(const char *name, int64_t value);

/* Borrows its operands, and passes on the error of one that is NULL. Two numbers give a number.
 * Overflow, division by zero and passing a limit are errors. */
C10L_API c10l_sym_int *c10l_sym_int_apply(c10l_sym_operator operation, c10l_sym_int *a,
                                          c10l_sym_int *b);

/* A boxed int or SymInt, with an `index` of 0, or an item of a list of either. */
C10L_API c10l_sym_int *c10l_sym_int_from_value(const c10l_value *value, int32_t index);

/* Its number in this call. NULL is an error, and gives 0. */
C10L_API int64_t c10l_sym_int_value(const c10l_sym_int *size);

/* In Python's notation: "4*h + 1". */
C10L_API c10l_string *c10l_sym_int_to_string(const c10l_sym_int *size);

/* For walking it. The name is valid while `size` lives, and is "" unless that is C10L_SYM_NAMED. An
 * operand, whose `index` is 0 or 1, is a new reference. */
C10L_API c10l_sym_operator c10l_sym_int_operator(const c10l_sym_int *size);
C10L_API const char *c10l_sym_int_name(const c10l_sym_int *size);
C10L_API c10l_sym_int *c10l_sym_int_operand(const c10l_sym_int *size, int32_t index);

/* Its number if each of `names` had its item of `values`. Any other name keeps its own. */
C10L_API c10l_status c10l_sym_int_evaluate(const c10l_sym_int *size, const char *const *names,
                                           const int64_t *values, int32_t count, int64_t *result);

#endif
