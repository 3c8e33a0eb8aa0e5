/* Tensors as text, in PyTorch's layout and whatever the program's locale. Only the elements that
 * are shown are read, and no mode sees that. */
#ifndef C10LITE_PRINT_H
#define C10LITE_PRINT_H

#include <c10lite/tensor.h>

typedef int32_t c10l_notation;
enum { C10L_NOTATION_AUTO = 0, C10L_NOTATION_FIXED = 1, C10L_NOTATION_SCIENTIFIC = 2 };

enum { C10L_MAX_PRINT_PRECISION = 1000 };

typedef struct c10l_print_options {
    size_t struct_size; /* sizeof(c10l_print_options) */
    int64_t precision;  /* digits after the point */
    int64_t threshold;  /* a tensor with more elements than this is shortened... */
    int64_t edge_items; /* ...to so many at both ends of each dimension */
    int64_t line_width;
    c10l_notation notation;
} c10l_print_options;

/* PyTorch's defaults, to copy and change. They live forever. */
C10L_API const c10l_print_options *c10l_default_print_options(void);

/* "tensor([1., 2.])", with the default options. */
C10L_API c10l_string *c10l_tensor_to_string(const c10l_tensor *tensor);

/* The tensor as text, with any options. The suffixes, such as "requires_grad=True", come after the
 * dtype. */
C10L_API c10l_string *c10l_tensor_to_string_with(const c10l_tensor *tensor,
                                                 const c10l_print_options *options,
                                                 const char *const *suffixes, int64_t suffix_count);

#ifndef C10L_DECLARATIONS_ONLY
#include <stdio.h>

/* Writes what c10l_tensor_to_string gives, and a newline. */
C10L_API c10l_status c10l_tensor_print(const c10l_tensor *tensor, FILE *stream);
#endif

#endif
