/* The kernel of rotary_embedding. It walks the rows, and turns both halves of each together. */
#include "cpu/driver/dtypes.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/tasks.h"
#include "cpu_kernels.h"
#include "tensor/tensor.h"

enum { RESULT, SELF, COS, SIN, OPERANDS };

/* The dimensions are in the result's order in memory, and the strides are in elements. */
typedef struct rotation {
    int32_t ndim;
    int64_t sizes[C10L_MAX_DIMS];
    float *data[OPERANDS];
    int64_t strides[C10L_MAX_DIMS][OPERANDS];
} rotation;

VEC_INLINE vec_f32 load_strided(const float *row, int64_t stride, int64_t at, int64_t count) {
    if (stride == 1)
        return c10i_load_up_to(row + at, count);
    float lanes[VEC_LANES] = {0};
    C10I_KEEP_LOOP
    for (int64_t i = 0; i < c10i_min(count, VEC_LANES); i++)
        lanes[i] = row[(at + i) * stride];
    return vec_load(lanes);
}

static void rotate_row(float *const *rows, const int64_t *steps, int64_t half) {
    for (int64_t i = 0; i < half; i += VEC_LANES) {
        const int64_t count = half - i;
        vec_f32 own = load_strided(rows[SELF], steps[SELF], i, count);
        vec_f32 other = load_strided(rows[SELF], steps[SELF], half + i, count);
        vec_f32 turned = vec_neg(other);
        C10I_KEEP_LOOP
        for (int64_t at = i; at < 2 * half; at += half) {
            const vec_f32 along = vec_mul(own, load_strided(rows[COS], steps[COS], at, count));
            const vec_f32 across = vec_mul(turned, load_strided(rows[SIN], steps[SIN], at, count));
            c10i_store_up_to(rows[RESULT] + at, vec_add(along, across), count);
            turned = own;
            own = other;
        }
    }
}

static void rotate_rows(const void *context, int64_t part, int64_t begin, int64_t end) {
    (void)part;
    const rotation *job = context;
    const int64_t *sizes = job->sizes;
    const int32_t last = job->ndim - 1;
    for (int64_t row = begin; row < end;) {
        float *rows[OPERANDS];
        memcpy((void *)rows, (const void *)job->data, sizeof rows);
        int64_t index = row;
        for (int32_t dim = last - 1; dim >= 0; index /= sizes[dim--]) {
            for (int k = 0; k < OPERANDS; k++)
                rows[k] += index % sizes[dim] * job->strides[dim][k];
        }
        rotate_row(rows, job->strides[last], sizes[last] / 2);
        /* The rest of the innermost run of rows needs no divisions. */
        const int64_t run_end = last > 0 ? c10i_round_up(row + 1, sizes[last - 1]) : end;
        while (++row < c10i_min(run_end, end)) {
            for (int k = 0; k < OPERANDS; k++)
                rows[k] += job->strides[last - 1][k];
            rotate_row(rows, job->strides[last], sizes[last] / 2);
        }
    }
}

/* How many dimensions lie outside this one. Those of size 1 count as outermost. */
static int32_t place_in_memory(const c10l_tensor *result, int32_t dim) {
    const int64_t own = result->sizes[dim] > 1 ? result->strides[dim] : INT64_MAX;
    int32_t place = 0;
    for (int32_t i = 0; i < result->ndim; i++) {
        const int64_t other = result->sizes[i] > 1 ? result->strides[i] : INT64_MAX;
        place += other > own || (other == own && i < dim);
    }
    return place;
}

c10l_status c10i_cpu_rotary_embedding(const c10l_plan *plan,
                                      const c10l_rotary_embedding_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->self, args->cos, args->sin));
    enum { ELEMENT_COST = 16 /* in multiply-adds */ };
    const c10l_tensor *result = plan->outputs[0];
    const c10l_tensor *operands[OPERANDS] = {result, args->self, args->cos, args->sin};
    rotation job;
    job.ndim = result->ndim;
    for (int k = 0; k < OPERANDS; k++)
        job.data[k] = (float *)operands[k]->data;
    for (int32_t dim = 0; dim < result->ndim; dim++) {
        const int32_t place = place_in_memory(result, dim);
        job.sizes[place] = result->sizes[dim];
        for (int k = 0; k < OPERANDS; k++) {
            const c10l_tensor *operand = operands[k];
            const int32_t own = dim + operand->ndim - result->ndim;
            job.strides[place][k] = own >= 0 && operand->sizes[own] > 1 ? operand->strides[own] : 0;
        }
    }
    c10i_run_parts(rotate_rows, &job, result->numel / result->sizes[result->ndim - 1],
                   c10i_threads_for((double)result->numel * ELEMENT_COST));
    return C10L_OK;
}
