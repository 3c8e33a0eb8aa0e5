/* What the two ways to compute cdist share. A task is one block of the result. */
#pragma once

#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/gemm.h"

#include <math.h>

typedef enum norm { NORM_0, NORM_1, NORM_2, NORM_INFINITY, NORM_P } norm;

static inline norm norm_of_order(double p) {
    return p == 0 ? NORM_0 : p == 1 ? NORM_1 : p == 2 ? NORM_2 : isinf(p) ? NORM_INFINITY : NORM_P;
}

typedef struct distances {
    c10l_tensor *a; /* both are contiguous, and of the dtype that is computed in */
    c10l_tensor *b;
    const c10l_tensor *output;
    bool is_triangle; /* the output has only what is above the diagonal, row after row */
    norm kind;
    double p;
    int64_t rows;
    int64_t columns;
    int64_t depth;
    int64_t block_rows;
    int64_t block_columns;
    c10i_gemm_path path;
} distances;

typedef struct block {
    c10i_matrix a;
    c10i_matrix b;
    int64_t rows;
    int64_t columns;
    int64_t first_row; /* counted through the whole batch */
    int64_t first_column;
} block;

/* A block of a triangle ends with the last row that has a pair in it, and may have none. */
static inline block block_of_task(const distances *job, int64_t task) {
    const int64_t across = c10i_ceil_div(job->columns, job->block_columns);
    const int64_t down = c10i_ceil_div(job->rows, job->block_rows);
    const int64_t column = task % across * job->block_columns;
    const int64_t row = task / across % down * job->block_rows;
    const int64_t entry = task / across / down;
    const c10l_tensor *output = job->output;
    block made = {
        c10i_matrix_at(c10i_matrix_of(job->a), row, 0),
        c10i_matrix_at(c10i_matrix_of(job->b), column, 0),
        c10i_min(job->block_rows, job->rows - row),
        c10i_min(job->block_columns, job->columns - column),
        entry * job->rows + row,
        column,
    };
    if (job->is_triangle) {
        made.rows = c10i_min(made.rows, column + made.columns - 1 - row);
        return made;
    }
    made.a.data += c10i_batch_offset(job->a, output->sizes, output->ndim - 2, entry);
    made.b.data += c10i_batch_offset(job->b, output->sizes, output->ndim - 2, entry);
    return made;
}

static inline void store_row(const distances *job, const block *to, int64_t row,
                             const void *values) {
    const int64_t point = to->first_row + row;
    int64_t at = point * job->columns + to->first_column;
    int64_t skipped = 0;
    if (job->is_triangle) {
        skipped = c10i_max(point + 1 - to->first_column, 0);
        at += skipped - (point + 1) * (point + 2) / 2;
    }
    c10i_store_run(job->output, at, to->columns - skipped,
                   (const char *)values + skipped * c10i_item_size(job->a->dtype), job->a->dtype);
}

static inline int64_t count_blocks(const distances *job) {
    return c10i_ceil_div(job->output->numel, job->rows * job->columns) *
           c10i_ceil_div(job->rows, job->block_rows) *
           c10i_ceil_div(job->columns, job->block_columns);
}

/* Chooses the blocks, and gives tasks that compute them from differences. `depth` is not 0. */
#define c10i_difference_tasks C10I_FOR_THIS_ISA(c10i_difference_tasks)
c10i_tasks c10i_difference_tasks(distances *job);
