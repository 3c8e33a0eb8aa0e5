/* One format for all the numbers of a printed tensor, so that they line up. */
#pragma once

#include "base/builder.h"

#include <c10lite/print.h>

/* Real numbers in host memory: the shown elements, or one part of each if they are complex. */
typedef struct c10i_column {
    const char *first;
    int64_t count;
    int64_t step; /* in bytes */
    c10l_dtype dtype;

    /* Set by c10i_column_choose_format. */
    bool is_scientific;
    bool is_whole; /* floats that have no fractions, and end in a bare point */
    int precision;
    int width;
} c10i_column;

void c10i_column_choose_format(c10i_column *column, const c10l_print_options *options);

/* A real part is padded to the column's width. An imaginary one is as in "+2.j" or "-2.j". */
void c10i_append_real(c10i_builder *text, const c10i_column *column, int64_t index);
void c10i_append_imaginary(c10i_builder *text, const c10i_column *column, int64_t index);
