/* Copies rectangles of elements between any two layouts. It goes by their size, not their dtype. */
#pragma once

#include "cpu/driver/isa.h"

#include <string.h>

/* A rectangle of elements in memory. The steps are in bytes, and are 0 where it is broadcast. */
typedef struct c10i_block {
    char *data;
    int64_t column_step;
    int64_t row_step;
} c10i_block;

/* Copies `height` rows of `width` elements between two blocks that do not overlap. */
#define c10i_copy_block C10I_FOR_THIS_ISA(c10i_copy_block)
void c10i_copy_block(c10i_block to, c10i_block from, int64_t width, int64_t height,
                     int64_t item_size);

/* Copies one element of C10I_CPU_REALS, which has 1, 2, 4 or 8 bytes. Each memcpy is one move. */
static inline void c10i_copy_element(char *to, const char *from, int64_t item_size) {
    if (item_size == 4)
        memcpy(to, from, 4);
    else if (item_size == 8)
        memcpy(to, from, 8);
    else if (item_size == 2)
        memcpy(to, from, 2);
    else
        *to = *from;
}
