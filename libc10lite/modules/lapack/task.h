/* The work on one matrix of a batch. A kernel is a function of this, which runs for each matrix.
 *
 * Matrices are column-major, and so are the plan's outputs. The first failure stays in `status`.
 * From then on these functions do nothing, and the pointers that they give must not be followed. */
#pragma once

#include "library.h"

#include <c10lite/internal_ops.h>

enum { LAPACK_MAX_ROOMS = 8 /* more than any kernel takes */ };

typedef struct lapack_task {
    const c10l_plan *plan;
    const void *args;
    const lapack_library *library;
    c10l_dtype dtype, real_dtype;
    bool is_complex;
    int64_t item_size;
    int32_t rows, columns; /* of the op's first argument */
    int32_t height;        /* its rows as a leading dimension, which is at least 1 */
    int32_t smaller;       /* of `rows` and `columns` */
    int64_t batch_ndim;    /* the batch is the first dimensions of the first output */
    int64_t count, index;

    c10l_status status;
    int32_t info;      /* of the last call */
    int32_t work_size; /* likewise */

    /* Each matrix takes the same rooms in the same order, so only the first one allocates. */
    int rooms_taken;
    c10l_tensor *rooms[LAPACK_MAX_ROOMS];
    double nowhere[2]; /* stands for an array with no elements */
} lapack_task;

typedef void lapack_kernel(lapack_task *task);
lapack_kernel lapack_cholesky, lapack_cholesky_inverse, lapack_lu, lapack_lu_solve,
    lapack_solve_triangular, lapack_lstsq, lapack_qr, lapack_eigh, lapack_eig, lapack_svd;

static inline int64_t larger_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Raises C10L_ERROR_LINALG, with `what` after "the matrix" or its place in the batch. */
void lapack_fail(lapack_task *task, const char *what);

/* Fails if LAPACK could not count a work array of that length. */
void lapack_check_length(lapack_task *task, double length);

/* Uninitialised memory. */
void *lapack_room(lapack_task *task, int64_t count, c10l_dtype dtype);

/* This task's part of an output. */
void *lapack_output(lapack_task *task, int position);

/* The first element of this task's part of an input, which has `ndim` dimensions after its batch.
 */
const char *lapack_input(const lapack_task *task, const c10l_tensor *input, int64_t ndim);

/* Copies this task's matrix of an input to `to`, whose columns are `height` apart. Returns `to`. */
void *lapack_load(lapack_task *task, void *to, int64_t height, const c10l_tensor *input);

/* The same into a room, with `task->height`. */
void *lapack_copy_of(lapack_task *task, const c10l_tensor *input);

/* Copies the first rows of each column. */
void lapack_copy_rows(const lapack_task *task, void *to, int64_t rows, const void *from,
                      int64_t height, int64_t columns);

/* Zeroes what is below the diagonal, or above it. */
void lapack_keep_triangle(const lapack_task *task, void *matrix, int64_t rows, int64_t columns,
                          bool upper);

/* Fails unless a copy of the first argument is finite. LAPACK might otherwise print or hang. */
void lapack_require_finite(lapack_task *task, const void *matrix);

/* One of the real numbers in an array, of which a complex element has two. */
static inline double lapack_part(const lapack_task *task, const void *array, int64_t position) {
    return task->real_dtype == C10L_FLOAT32 ? ((const float *)array)[position]
                                            : ((const double *)array)[position];
}

static inline void lapack_set_part(const lapack_task *task, void *array, int64_t position,
                                   double value) {
    if (task->real_dtype == C10L_FLOAT32)
        ((float *)array)[position] = (float)value;
    else
        ((double *)array)[position] = value;
}

/* Marks among the arguments of a call. The first is for what only the real or only the complex
 * routine takes. The second stands for WORK and LWORK, as long as the routine says that it wants.
 */
extern const char lapack_marks[2];
#define OMITTED ((const void *)&lapack_marks[0])
#define WORKSPACE ((const void *)&lapack_marks[1])

void lapack_call(lapack_task *task, lapack_routine routine, const void *const *arguments,
                 size_t count);

#define CALL(task, routine, ...)                                                                   \
    do {                                                                                           \
        const void *const arguments[] = {__VA_ARGS__};                                             \
        lapack_call(task, routine, arguments, sizeof arguments / sizeof *arguments);               \
    } while (0)
