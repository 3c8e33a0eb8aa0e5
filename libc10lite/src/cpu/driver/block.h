#pragma once

#include "cpu/driver/isa.h"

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
