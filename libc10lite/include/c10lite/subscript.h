/* Python's subscripts, for C. x[0, 2:5, ..., None] is
 *
 *     c10l_subscript(x, C10L_ITEMS(C10L_AT(0), C10L_SLICE(2, 5), C10L_ELLIPSIS, C10L_NEW_AXIS))
 *
 * As in PyTorch, integers, slices and new axes apply first, and index tensors then pick from that
 * view by the rules of c10l_index. A mask (bool or uint8) stands for the coordinates of its true
 * elements, and takes as many dimensions as it has. A 0-d mask picks from a new axis. */
#ifndef C10LITE_SUBSCRIPT_H
#define C10LITE_SUBSCRIPT_H

#include <c10lite/tensor.h>

typedef int32_t c10l_subscript_kind;
enum {
    C10L_SUBSCRIPT_INTEGER = 1, /* `start` is the index; a negative one counts from the end */
    C10L_SUBSCRIPT_SLICE = 2,   /* start:end:step, with the bounds clamped and a positive step */
    C10L_SUBSCRIPT_NEW_AXIS = 3,
    C10L_SUBSCRIPT_ELLIPSIS = 4, /* the dimensions that no other item takes; at most one */
    C10L_SUBSCRIPT_TENSOR = 5,   /* `tensor` is a mask or indices; a 0-d index is an integer */
};

/* A plain value with a fixed layout. Only the fields of its kind are read. */
typedef struct c10l_subscript_item {
    c10l_subscript_kind kind;
    int64_t start;
    int64_t end;
    int64_t step;
    c10l_tensor *tensor;
} c10l_subscript_item;

/* Initialisers for items. INT64_MAX as `end` means "to the end". */
#define C10L_AT(index) {C10L_SUBSCRIPT_INTEGER, (index), 0, 0, NULL}
#define C10L_SLICE_BY(start, end, step) {C10L_SUBSCRIPT_SLICE, (start), (end), (step), NULL}
#define C10L_SLICE(start, end) C10L_SLICE_BY(start, end, 1)
#define C10L_ALL C10L_SLICE(0, INT64_MAX)
#define C10L_NEW_AXIS {C10L_SUBSCRIPT_NEW_AXIS, 0, 0, 0, NULL}
#define C10L_ELLIPSIS {C10L_SUBSCRIPT_ELLIPSIS, 0, 0, 0, NULL}
#define C10L_INDICES(tensor) {C10L_SUBSCRIPT_TENSOR, 0, 0, 0, (tensor)}

/* A list of them as the two arguments `items` and `count`. Each is evaluated once. */
#define C10L_ITEMS(...)                                                                            \
    (const c10l_subscript_item[]){__VA_ARGS__},                                                    \
        (int64_t)(sizeof((const c10l_subscript_item[]){__VA_ARGS__}) /                             \
                  sizeof(c10l_subscript_item))

/* tensor[items]: a view, or a copy if there are index tensors or masks. */
C10L_API c10l_tensor *c10l_subscript(c10l_tensor *tensor, const c10l_subscript_item *items,
                                     int64_t count);

/* tensor[items] = value, which is broadcast, and may come from c10l_tensor_from_number. A number is
 * converted, and so is a tensor that goes into a view, or whose one element goes under one mask.
 * Any other must have the dtype of `tensor`. */
C10L_API c10l_status c10l_subscript_assign(c10l_tensor *tensor, const c10l_subscript_item *items,
                                           int64_t count, c10l_tensor *value);

#endif
