#include "cpu/create/sample.h"

#include "cpu/driver/cast.h"
#include "cpu/driver/walk.h"

#include <c10lite/parallel.h>
#include <stdalign.h>

enum { GRAIN_CHUNKS = 32, WORDS_MULTIPLE = 32 };

typedef struct buffer {
    alignas(C10I_CACHE_LINE) char bytes[C10I_CHUNK_VALUES * sizeof(double)];
} buffer;

/* Each operand has an iterator of its own, so that a strided one does not slow the others. */
static void start_row_major(c10l_iter *iter, const c10l_tensor *tensor, const c10l_tensor *shape) {
    c10i_iter_start(iter, shape->sizes, shape->ndim);
    c10i_iter_add(iter, tensor);
    c10i_iter_merge(iter);
}

/* The element at a position if the next ones are adjacent to it, and else NULL. */
static char *adjacent_at(const c10l_iter *iter, int64_t position) {
    const int64_t size = c10i_item_size(iter->dtypes[0]);
    return iter->ndim == 1 && iter->strides[0][0] == size ? iter->data[0] + position * size : NULL;
}

static void move_strided(const c10l_iter *iter, int64_t position, int64_t count, char *packed,
                         bool to_packed) {
    const int64_t size = c10i_item_size(iter->dtypes[0]);
    c10i_walk walk;
    for (c10i_walk_start(&walk, iter, position, position + count); c10i_walk_next(&walk);) {
        const c10i_block rows = {packed, size, walk.width * size};
        c10i_copy_block(to_packed ? rows : walk.blocks[0], to_packed ? walk.blocks[0] : rows,
                        walk.width, walk.height, size);
        packed += walk.width * walk.height * size;
    }
}

/* Returns the elements as adjacent ones of `dtype`, where they are or in `staged`. */
static const void *load(const c10l_iter *iter, int64_t position, int64_t count, c10l_dtype dtype,
                        buffer *staged) {
    const char *adjacent = adjacent_at(iter, position);
    if (iter->dtypes[0] == dtype) {
        if (adjacent)
            return adjacent;
        move_strided(iter, position, count, staged->bytes, true);
        return staged->bytes;
    }
    buffer gathered;
    c10i_cast(staged->bytes, dtype, load(iter, position, count, iter->dtypes[0], &gathered),
              iter->dtypes[0], count);
    return staged->bytes;
}

typedef struct sampling {
    const c10i_sampler *sampler;
    c10l_generator_state state;
    int64_t parts; /* the values in an element */
    c10l_iter output;
    c10l_iter inputs[C10I_MAX_SAMPLE_INPUTS];
} sampling;

static void sample_chunk(const sampling *job, int64_t index) {
    const c10i_sampler *sampler = job->sampler;
    const int64_t position = index * C10I_CHUNK_VALUES / job->parts;
    const int64_t count = c10i_min(C10I_CHUNK_VALUES / job->parts, job->output.numel - position);
    c10i_chunk chunk = {
        .position = position * job->parts,
        .count = count * job->parts,
        .state = job->state,
    };
    alignas(C10I_CACHE_LINE) uint32_t words[2 * C10I_CHUNK_VALUES + C10I_SPARE_WORDS];
    chunk.words =
        c10i_random_words(words, job->state, (uint64_t)(chunk.position * sampler->words_per_value),
                          c10i_round_up(chunk.count, WORDS_MULTIPLE) * sampler->words_per_value);
    buffer inputs[C10I_MAX_SAMPLE_INPUTS];
    for (int k = 0; k < C10I_MAX_SAMPLE_INPUTS && sampler->inputs[k]; k++)
        chunk.in[k] = load(&job->inputs[k], position, count, sampler->in_dtype, &inputs[k]);

    buffer made;
    buffer packed;
    const c10l_dtype dtype = c10i_real_dtype(job->output.dtypes[0]);
    char *direct = adjacent_at(&job->output, position);
    char *result = direct ? direct : packed.bytes;
    chunk.out = dtype == sampler->out_dtype ? result : made.bytes;
    sampler->loop(&chunk, sampler->constants);
    if (chunk.out != result)
        c10i_cast(result, dtype, chunk.out, sampler->out_dtype, chunk.count);
    if (!direct)
        move_strided(&job->output, position, count, packed.bytes, false);
}

static c10l_status sample_chunks(void *context, int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; index++)
        sample_chunk(context, index);
    return C10L_OK;
}

c10l_status c10i_sample(const c10i_sampler *sampler, const c10l_tensor *output,
                        c10l_generator *generator) {
    sampling job; /* not zeroed, since the iterators are large */
    job.sampler = sampler;
    job.parts = c10i_kind_of(output->dtype) == C10I_KIND_COMPLEX ? 2 : 1;
    start_row_major(&job.output, output, output);
    for (int k = 0; k < C10I_MAX_SAMPLE_INPUTS && sampler->inputs[k]; k++)
        start_row_major(&job.inputs[k], sampler->inputs[k], output);
    C10I_TRY(c10l_generator_draw(generator, &job.state));
    const int64_t chunks = c10i_ceil_div(output->numel * job.parts, C10I_CHUNK_VALUES);
    return c10i_settle_draw(generator, job.state,
                            c10l_parallel_for(0, chunks, GRAIN_CHUNKS, sample_chunks, &job));
}

typedef struct checking {
    c10l_iter iter;
    double most;
    const char *rule;
} checking;

static c10l_status check_range(void *context, int64_t begin, int64_t end) {
    const checking *job = context;
    const double most = job->most;
    buffer staged = {{0}};
    for (; begin < end; begin += C10I_CHUNK_VALUES) {
        const int64_t count = c10i_min(C10I_CHUNK_VALUES, end - begin);
        const double *values = load(&job->iter, begin, count, C10L_FLOAT64, &staged);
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
    enum { GRAIN = 1 << 17 };
    checking job = {.most = most, .rule = rule};
    c10i_iter_start(&job.iter, tensor->sizes, tensor->ndim);
    c10i_iter_add(&job.iter, tensor);
    c10i_iter_simplify(&job.iter);
    return c10l_parallel_for(0, tensor->numel, GRAIN, check_range, &job);
}
