/* Moves one matrix of a batch into LAPACK's layout, and calls routines on it. */
#include "task.h"

#include "module_assert.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

const char lapack_marks[2] = {0};

void lapack_fail(lapack_task *task, const char *what) {
    if (task->status != C10L_OK)
        return;
    task->status =
        task->batch_ndim == 0
            ? c10l_fail(C10L_ERROR_LINALG, "the matrix %s", what)
            : c10l_fail(C10L_ERROR_LINALG, "matrix %" PRId64 " of the batch %s", task->index, what);
}

void lapack_check_length(lapack_task *task, double length) {
    if (task->status == C10L_OK && !(length >= 0 && length <= INT32_MAX))
        task->status = c10l_fail(C10L_ERROR_RUNTIME,
                                 "a matrix of %d by %d is too large for LAPACK's 32-bit sizes",
                                 task->rows, task->columns);
}

void *lapack_room(lapack_task *task, int64_t count, c10l_dtype dtype) {
    lapack_check_length(task, (double)count);
    if (task->status != C10L_OK)
        return task->nowhere;
    MODULE_ASSERT(task->rooms_taken < LAPACK_MAX_ROOMS);
    c10l_tensor **room = &task->rooms[task->rooms_taken++];
    if (!*room)
        *room = c10l_plan_scratch(task->plan, (int64_t[]){larger_of(count, 1)}, 1, dtype);
    if (*room)
        return c10l_data(*room);
    task->status = c10l_last_error();
    return task->nowhere;
}

void *lapack_output(lapack_task *task, int position) {
    const c10l_tensor *output = task->plan->outputs[position];
    const int64_t bytes =
        c10l_numel(output) / task->count * c10l_dtype_size(c10l_tensor_dtype(output));
    return bytes == 0 ? (void *)task->nowhere : (char *)c10l_data(output) + task->index * bytes;
}

const char *lapack_input(const lapack_task *task, const c10l_tensor *input, int64_t ndim) {
    if (c10l_numel(input) == 0)
        return (const char *)task->nowhere;
    const int64_t *batch = c10l_sizes(task->plan->outputs[0]);
    const int64_t *sizes = c10l_sizes(input), *strides = c10l_strides(input);
    int64_t offset = 0, rest = task->index;
    for (int64_t own = c10l_dim(input) - ndim - 1, dim = task->batch_ndim - 1; own >= 0;
         own--, dim--) {
        offset += sizes[own] == 1 ? 0 : rest % batch[dim] * strides[own];
        rest /= batch[dim];
    }
    return (const char *)c10l_data(input) + offset * c10l_dtype_size(c10l_tensor_dtype(input));
}

/* In bands of rows, whose cache lines last from one column to the next. It is inlined for each item
 * size, so that an element is one move. */
static inline __attribute__((always_inline)) void gather(char *to, int64_t height, const char *from,
                                                         const int64_t *sizes,
                                                         const int64_t *strides, int64_t size) {
    enum { BAND = 16 };
    const int64_t rows = sizes[0], columns = sizes[1], down = strides[0], across = strides[1];
    for (int64_t top = 0; top < rows; top += BAND) {
        const int64_t bottom = top + BAND < rows ? top + BAND : rows;
        for (int64_t column = 0; column < columns; column++) {
            for (int64_t row = top; row < bottom; row++)
                memcpy(to + (column * height + row) * size,
                       from + (column * across + row * down) * size, (size_t)size);
        }
    }
}

void *lapack_load(lapack_task *task, void *to, int64_t height, const c10l_tensor *input) {
    if (task->status != C10L_OK || c10l_numel(input) == 0)
        return to;
    const char *from = lapack_input(task, input, 2);
    const int64_t *sizes = c10l_sizes(input) + c10l_dim(input) - 2;
    const int64_t *strides = c10l_strides(input) + c10l_dim(input) - 2;
    if (strides[0] == 1 && height == sizes[0])
        lapack_copy_rows(task, to, height, from, strides[1], sizes[1]);
    else if (task->item_size == 4)
        gather(to, height, from, sizes, strides, 4);
    else if (task->item_size == 8)
        gather(to, height, from, sizes, strides, 8);
    else
        gather(to, height, from, sizes, strides, 16);
    return to;
}

void *lapack_copy_of(lapack_task *task, const c10l_tensor *input) {
    void *room = lapack_room(task, (int64_t)task->rows * task->columns, task->dtype);
    return lapack_load(task, room, task->height, input);
}

void lapack_copy_rows(const lapack_task *task, void *to, int64_t rows, const void *from,
                      int64_t height, int64_t columns) {
    const int64_t size = task->item_size;
    for (int64_t column = 0; task->status == C10L_OK && rows > 0 && column < columns; column++)
        memcpy((char *)to + column * rows * size, (const char *)from + column * height * size,
               (size_t)(rows * size));
}

void lapack_keep_triangle(const lapack_task *task, void *matrix, int64_t rows, int64_t columns,
                          bool upper) {
    for (int64_t column = 0; task->status == C10L_OK && column < columns; column++) {
        const int64_t first = upper ? column + 1 : 0;
        const int64_t end = upper || rows < column ? rows : column;
        if (first < end)
            memset((char *)matrix + (column * rows + first) * task->item_size, 0,
                   (size_t)((end - first) * task->item_size));
    }
}

void lapack_require_finite(lapack_task *task, const void *matrix) {
    const int64_t parts = (int64_t)task->rows * task->columns * (1 + task->is_complex);
    bool is_finite = true;
    for (int64_t i = 0; task->status == C10L_OK && i < parts; i++)
        is_finite &= isfinite(lapack_part(task, matrix, i)) != 0;
    if (!is_finite)
        lapack_fail(task, "has an infinity or a NaN");
}

static void invoke(lapack_task *task, lapack_routine routine, const void *const *arguments,
                   size_t count, void *work) {
    lapack_word w[LAPACK_WORDS];
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        if (arguments[i] == WORKSPACE) {
            w[filled++] = (lapack_word)work;
            w[filled++] = (lapack_word)&task->work_size;
        } else if (arguments[i] != OMITTED) {
            w[filled++] = (lapack_word)arguments[i];
        }
    }
    while (filled < LAPACK_WORDS)
        w[filled++] = 1; /* the length of a string */
    const bool is_double = task->real_dtype == C10L_FLOAT64;
    task->info = 0;
    task->library->routines[task->is_complex][is_double][routine](
        w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13],
        w[14], w[15]);
    if (task->info < 0)
        task->status = c10l_fail(C10L_ERROR_RUNTIME, "LAPACK refused its argument %d", -task->info);
}

/* Only for a task's first matrix is the routine asked how long it wants its work array. */
static void *find_workspace(lapack_task *task, lapack_routine routine, const void *const *arguments,
                            size_t count) {
    c10l_tensor *const *room = &task->rooms[task->rooms_taken];
    double length = 0;
    if (!*room) {
        double answer[2] = {0};
        task->work_size = -1;
        invoke(task, routine, arguments, count, answer);
        /* A float may have rounded it down. */
        length = lapack_part(task, answer, 0) * (1 + FLT_EPSILON);
        lapack_check_length(task, length);
    }
    void *work = lapack_room(task, task->status == C10L_OK ? (int64_t)length : 0, task->dtype);
    if (task->status == C10L_OK)
        task->work_size = (int32_t)c10l_numel(*room);
    return work;
}

void lapack_call(lapack_task *task, lapack_routine routine, const void *const *arguments,
                 size_t count) {
    void *work = NULL;
    for (size_t i = 0; task->status == C10L_OK && i < count; i++) {
        if (arguments[i] == WORKSPACE)
            work = find_workspace(task, routine, arguments, count);
    }
    if (task->status == C10L_OK)
        invoke(task, routine, arguments, count, work);
}
