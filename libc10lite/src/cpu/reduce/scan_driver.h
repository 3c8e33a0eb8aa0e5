/* The driver of scans. It sees the input as planes of rows and columns, where a column is a line
 * along the scanned dimension, and hands an op's loop one dense tile after another, from the top
 * down. Elements of another dtype than the loop's are staged. */
#pragma once

#include "cpu/driver/isa.h"

enum {
    C10I_SCAN_TILE = 1024, /* the most elements in a tile, which fits the first-level cache */
    C10I_SCAN_STRIP = 256, /* the most columns, so that what they carry fits the stack */
};

/* A number for each column of a tile. */
typedef union c10i_scan_row {
    double f64[C10I_SCAN_STRIP];
    int64_t i64[C10I_SCAN_STRIP];
} c10i_scan_row;

/* What the columns carry from one tile to the next. `running` starts as the scan's identity, and
 * `other` as 0. */
typedef struct c10i_scan_carry {
    c10i_scan_row running;
    c10i_scan_row other;
} c10i_scan_carry;

/* `to` may be `from`. */
typedef struct c10i_scan_tile {
    void *to;
    const void *from;
    const void *factors; /* if the op has a second input */
    int64_t *indices;    /* if it has a second output */
    int64_t first_row;   /* of its plane */
    int64_t rows;
    int64_t width;
} c10i_scan_tile;

typedef struct c10i_scan {
    c10l_dtype dtype; /* of the elements that the loops read and write */
    union {
        double f64;
        int64_t i64;
    } identity;
    void (*tile)(const c10i_scan_tile *tile, c10i_scan_carry *carry);

    /* Optional: does `count` whole planes of one short column each. */
    void (*short_columns)(void *to, const void *from, int64_t count, int64_t length);

    /* Optional: adds `terms` to `totals`. With it the rows are cut into blocks. Then `running`
     * starts again with each block, `other` is the total of the earlier ones, and threads can share
     * a long column without changing a bit. */
    void (*add)(void *totals, const void *terms, int64_t width);
} c10i_scan;

/* Scans `input`, converted to the plan's dtype, into the plan's outputs. `factors` has the input's
 * shape, or is C10L_NONE. The caller has checked the dtypes. */
#define c10i_run_scan C10I_FOR_THIS_ISA(c10i_run_scan)
c10l_status c10i_run_scan(const c10i_scan *scan, const c10l_plan *plan, c10l_tensor *input,
                          c10l_tensor *factors, int64_t dim);
