/* The driver behind sample.h. A value's random words follow from its position alone, so threads can
 * take the chunks in any order. */
#include "cpu/create/sample.h"

#include "cpu/driver/staging.h"
#include "tensor/iter.h"

#include <c10lite/parallel.h>
#include <stdalign.h>

enum {
    GRAIN_CHUNKS = 32,   /* chunks that are worth a thread */
    WORDS_MULTIPLE = 32, /* the normal loop takes two whole vectors at a time */
};

_Static_assert(C10I_CHUNK_VALUES * sizeof(double) <= C10I_STAGE_BYTES, "a chunk must fit a buffer");

/* Each operand has an iterator of its own, so that a strided one does not slow the others. */
static void start_row_major(c10i_staged_operand *operand, const c10l_tensor *tensor,
                            const c10l_tensor *shape, c10l_dtype loop_dtype) {
    c10i_iter_start(&operand->iter, shape->sizes, shape->ndim);
    c10i_iter_add(&operand->iter, tensor);
    c10i_iter_merge(&operand->iter);
    c10i_describe_operand(operand, loop_dtype);
}

typedef struct sampling {
    const c10i_sampler *sampler;
    c10l_generator_state state;
    c10i_staged_operand output;
    c10i_staged_operand inputs[C10I_MAX_SAMPLE_INPUTS];
} sampling;

static void sample_chunk(const sampling *job, int64_t index) {
    const c10i_sampler *sampler = job->sampler;
    const int64_t parts = job->output.values_per_element;
    const int64_t position = index * C10I_CHUNK_VALUES / parts;
    const int64_t count = c10i_min(C10I_CHUNK_VALUES / parts, job->output.iter.numel - position);
    c10i_chunk chunk = {
        .position = position * parts,
        .count = count * parts,
        .state = job->state,
    };
    alignas(C10I_CACHE_LINE) uint32_t words[2 * C10I_CHUNK_VALUES + C10I_SPARE_WORDS];
    chunk.words =
        c10i_random_words(words, job->state, (uint64_t)(chunk.position * sampler->words_per_value),
                          c10i_round_up(chunk.count, WORDS_MULTIPLE) * sampler->words_per_value);
    c10i_stage_buffer inputs[C10I_MAX_SAMPLE_INPUTS];
    for (int k = 0; k < C10I_MAX_SAMPLE_INPUTS && sampler->inputs[k]; k++)
        chunk.in[k] = c10i_read_operand(&job->inputs[k], position, count, &inputs[k]);

    c10i_stage_buffer results;
    chunk.out = c10i_room_for_operand(&job->output, position, &results);
    sampler->loop(&chunk, sampler->constants);
    c10i_write_operand(&job->output, position, count, &results);
}

static c10l_status sample_chunks(void *context, int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; index++)
        sample_chunk(context, index);
    return C10L_OK;
}

c10l_status c10i_sample(const c10i_sampler *sampler, const c10l_tensor *output,
                        c10l_generator *generator) {
    C10I_ASSERT(sampler->words_per_value == 1 || sampler->words_per_value == 2);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, output));
    for (int k = 0; k < C10I_MAX_SAMPLE_INPUTS && sampler->inputs[k]; k++)
        C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_REALS, sampler->inputs[k]));
    sampling job; /* not zeroed, since the iterators are large */
    job.sampler = sampler;
    start_row_major(&job.output, output, output, sampler->out_dtype);
    for (int k = 0; k < C10I_MAX_SAMPLE_INPUTS && sampler->inputs[k]; k++)
        start_row_major(&job.inputs[k], sampler->inputs[k], output, sampler->in_dtype);
    C10I_TRY(c10l_generator_draw(generator, &job.state));
    const int64_t chunks =
        c10i_ceil_div(output->numel * job.output.values_per_element, C10I_CHUNK_VALUES);
    return c10i_undo_draw_if_failed(
        generator, job.state, c10l_parallel_for(0, chunks, GRAIN_CHUNKS, sample_chunks, &job));
}

typedef struct range_check {
    c10i_staged_operand elements;
    double most;
    const char *rule;
} range_check;

static c10l_status check_range(void *context, int64_t begin, int64_t end) {
    const range_check *job = context;
    const double most = job->most;
    c10i_stage_buffer staged;
    for (; begin < end; begin += C10I_CHUNK_VALUES) {
        const int64_t count = c10i_min(C10I_CHUNK_VALUES, end - begin);
        const double *values = c10i_read_operand(&job->elements, begin, count, &staged);
        int64_t valid = 0;
        for (int64_t i = 0; i < count; i++)
            valid += (values[i] >= 0) & (values[i] <= most);
        for (int64_t i = 0; i < count && valid < count; i++) {
            if (!(values[i] >= 0 && values[i] <= most))
                return c10l_fail(C10L_ERROR_RUNTIME, "%s, but one is %g", job->rule, values[i]);
        }
    }
    return C10L_OK;
}

c10l_status c10i_check_elements(const c10l_tensor *tensor, double most, const char *rule) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_REALS, tensor));
    enum { GRAIN = 1 << 17 /* elements that are worth a thread, at two comparisons each */ };
    range_check job = {.most = most, .rule = rule};
    c10i_iter_start(&job.elements.iter, tensor->sizes, tensor->ndim);
    c10i_iter_add(&job.elements.iter, tensor);
    c10i_iter_simplify(&job.elements.iter);
    c10i_describe_operand(&job.elements, C10L_FLOAT64);
    return c10l_parallel_for(0, tensor->numel, GRAIN, check_range, &job);
}
