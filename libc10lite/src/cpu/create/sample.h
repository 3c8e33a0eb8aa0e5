/* Fills a tensor from one draw of a generator, on the pool.
 *
 * It goes in row-major order whatever the strides are, and gives a loop one chunk at a time, as
 * adjacent values of the dtypes that it asks for. A complex element is two real values. */
#pragma once

#include "cpu/create/philox.h"
#include "cpu/driver/dtypes.h"

enum {
    C10I_CHUNK_VALUES = 512, /* a staging buffer of doubles */
    C10I_MAX_SAMPLE_INPUTS = 2,
};

typedef struct c10i_chunk {
    void *out; /* it may be one of the inputs, but does not overlap them in any other way */
    const void *in[C10I_MAX_SAMPLE_INPUTS];
    const uint32_t *words; /* enough for `count` rounded up to a multiple of 32 */
    int64_t position;      /* of the first value; a multiple of C10I_CHUNK_VALUES */
    int64_t count;
    c10l_generator_state state;
} c10i_chunk;

typedef struct c10i_sampler {
    void (*loop)(const c10i_chunk *chunk, const void *constants);
    const void *constants;
    c10l_dtype out_dtype;
    c10l_dtype in_dtype;
    int words_per_value;                               /* 1 or 2 */
    const c10l_tensor *inputs[C10I_MAX_SAMPLE_INPUTS]; /* real ones that expand to the output */
} c10i_sampler;

#define c10i_sample C10I_FOR_THIS_ISA(c10i_sample)
c10l_status c10i_sample(const c10i_sampler *sampler, const c10l_tensor *output,
                        c10l_generator *generator);

/* Fails unless every element is from 0 to `most`. The message is the rule, and a value that breaks
 * it. */
#define c10i_check_elements C10I_FOR_THIS_ISA(c10i_check_elements)
c10l_status c10i_check_elements(const c10l_tensor *tensor, double most, const char *rule);
