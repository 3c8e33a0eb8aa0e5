/* Products whose right operand is whole vectors already, so that nothing is packed on the way. A
 * panel is one vector of its columns, on every instruction set. */
#pragma once

#include "cpu/gemm/paths.h"

/* The most panels in one product: those of the widest tile. */
enum { C10I_MOST_PANELS = 3, C10I_PANEL_GROUP = C10I_MOST_PANELS * VEC_LANES };

/* Vectors in rows, one for each panel. The strides are in floats. */
typedef struct c10i_vector_grid {
    float *data;
    int64_t row_stride;
    int64_t panel_stride;
} c10i_vector_grid;

/* sums = start + a * b. Each element's terms are added in the order of depth, from zero, and then
 * to its start. So its bits depend on nothing but its own row and column. */
typedef struct c10i_panel_product {
    int64_t rows;
    int64_t depth;
    int64_t panels;
    const float *a;
    int64_t a_row_stride;
    int64_t a_depth_stride;
    c10i_vector_grid b;     /* with a row for each step of depth */
    c10i_vector_grid start; /* it may be the sums; if it has no data, nothing is added */
    c10i_vector_grid sums;
    const float *next_b; /* if set, as much of it as of b is prefetched meanwhile */

    /* Two blocks with as many rows as the sums, for the caller's next steps. Those that have data
     * are prefetched, tile by tile. */
    c10i_float_rows next_blocks[2];
    int64_t next_columns;
} c10i_panel_product;

#define c10i_multiply_panels C10I_FOR_THIS_ISA(c10i_multiply_panels)
void c10i_multiply_panels(const c10i_panel_product *product);

/* Makes one panel of `depth` vectors from up to VEC_LANES rows of float32: row i becomes lane i.
 * The other lanes are zero. */
#define c10i_rows_to_panel C10I_FOR_THIS_ISA(c10i_rows_to_panel)
void c10i_rows_to_panel(float *panel, c10i_matrix from, int64_t rows, int64_t depth);
