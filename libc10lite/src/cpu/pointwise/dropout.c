/* Dropout, with one Philox word for each element, and its gradient. */
#include "cpu/pointwise/dropout.h"

#include "cpu/create/sample.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/elementwise.h"
#include "cpu_kernels.h"
#include "ops/shape/copy.h"

/* As in PyTorch a dropped value is multiplied by 0, so NaN and infinity do not vanish. */
void c10i_drop(void *out, const void *in, c10l_dtype dtype, const uint32_t *words,
               c10i_dropout dropout, int64_t count) {
    C10I_ASSERT(dtype == C10L_FLOAT32 || dtype == C10L_FLOAT64);
    if (dtype == C10L_FLOAT32) {
        const float scale = (float)dropout.scale;
        C10I_INDEPENDENT
        for (int64_t i = 0; i < count; i++)
            ((float *)out)[i] =
                ((const float *)in)[i] * (c10l_happens(words[i], dropout.chances) ? 0 : scale);
    } else {
        C10I_INDEPENDENT
        for (int64_t i = 0; i < count; i++)
            ((double *)out)[i] = ((const double *)in)[i] *
                                 (c10l_happens(words[i], dropout.chances) ? 0 : dropout.scale);
    }
}

typedef struct dropout_job {
    c10i_dropout dropout;
    c10l_dtype dtype;
    uint8_t *mask;
} dropout_job;

static void dropout_loop(const c10i_chunk *chunk, const void *constants) {
    const dropout_job job = *(const dropout_job *)constants;
    const uint32_t *words = chunk->words;
    const int64_t count = chunk->count;
    uint8_t *restrict mask = job.mask + chunk->position;
    for (int64_t i = 0; i < count; i++)
        mask[i] = !c10l_happens(words[i], job.dropout.chances);
    c10i_drop(chunk->out, chunk->in[0], job.dtype, words, job.dropout, count);
}

c10l_status c10i_cpu_native_dropout(const c10l_plan *plan, const c10l_native_dropout_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self));
    if (args->p == 0) {
        C10I_TRY(c10i_copy(plan->outputs[0], args->self));
        return c10i_fill(plan->outputs[1], C10L_TRUTH(true));
    }
    const dropout_job job = {c10i_dropout_of(args->p), c10i_loop_dtype(plan->dtype),
                             (uint8_t *)plan->outputs[1]->data};
    const c10i_sampler sampler = {dropout_loop, &job, job.dtype, job.dtype, 1, {args->self}};
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

enum { GRAD, MASK, SCALE };

VEC_INLINE vec_f32 kept_f32(const vec_f32 *x) {
    return vec_mul(x[GRAD], vec_mul(x[MASK], x[SCALE]));
}

static inline double kept_f64(const double *x) {
    return x[GRAD] * (x[MASK] * x[SCALE]);
}

C10I_DEFINE_FLOAT_LOOPS(kept, 2, 1)

c10l_status c10i_cpu_native_dropout_backward(const c10l_plan *plan,
                                             const c10l_native_dropout_backward_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(kept)};
    return c10i_elementwise(plan, &loops, C10L_FLOAT(args->scale), 1);
}
