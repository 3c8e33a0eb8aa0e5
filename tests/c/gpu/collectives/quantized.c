/* The quantized all-reduce on the device: the bits of the CPU's encoding, and the documented error
 * bounds. */
#include "comm/quantize.h"
#include "gpu/collectives/ranks.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BLOCK = C10I_QUANTIZED_BLOCK, SLICE_MULTIPLE = 512 };

static c10l_tensor *as_dtype(c10l_tensor *tensor, c10l_dtype dtype) {
    return MADE(c10l_to_device(tensor, dtype, C10L_CPU, true));
}

/* A rank's values, in float32 but exact in `dtype`. The magnitudes differ from block to block. */
static c10l_tensor *terms_of(int32_t rank, c10l_dtype dtype, int64_t count) {
    c10l_tensor *tensor = ramp_from(0, count);
    float *values = c10l_data(tensor);
    for (int64_t i = 0; i < count; i++)
        values[i] = ldexpf(sinf((float)(i * (rank + 2) + 1)), (int)((i / BLOCK + rank) % 9) - 4);
    return as_dtype(as_dtype(tensor, dtype), C10L_FLOAT32);
}

static c10l_tensor *after_round_trip(c10l_quantization level, c10l_tensor *values) {
    const int64_t count = c10l_numel(values);
    void *encoded = malloc((size_t)c10i_quantized_bytes(level, count));
    CHECK(encoded);
    c10l_tensor *decoded = ramp_from(0, count);
    c10i_quantize(level, encoded, c10l_data(values), count);
    c10i_dequantize(level, c10l_data(decoded), encoded, count);
    free(encoded);
    return decoded;
}

/* What the two phases give with the CPU's encoding. The owner of a slice does not encode its term.
 */
static c10l_tensor *two_phases(c10l_quantization level, c10l_tensor *const *terms, int32_t size,
                               int32_t divisor) {
    const int64_t count = c10l_numel(terms[0]);
    const int64_t slice = ((count - 1) / (size * SLICE_MULTIPLE) + 1) * SLICE_MULTIPLE;
    c10l_tensor *result = ramp_from(0, count);
    float *sums = c10l_data(result);
    for (int32_t rank = 0; rank < size; rank++) {
        const float *plain = c10l_data(terms[rank]);
        const float *sent = c10l_data(after_round_trip(level, terms[rank]));
        for (int64_t i = 0; i < count; i++) {
            const float term = i / slice == rank ? plain[i] : sent[i];
            sums[i] = rank == 0 ? term : sums[i] + term;
        }
    }
    for (int64_t i = 0; i < count; i++)
        sums[i] /= (float)divisor;
    return after_round_trip(level, result);
}

static void check_bounds(c10l_quantization level, c10l_tensor *const *terms, int32_t size,
                         int32_t divisor, c10l_tensor *result) {
    const int largest_code = (1 << (c10l_code_bits(level) - 1)) - 1;
    const int64_t count = c10l_numel(result);
    const double *found = values_of(result);
    for (int64_t i = 0; i < count; i++) {
        double sum = 0, magnitudes = 0, block_magnitudes = 0;
        for (int32_t rank = 0; rank < size; rank++) {
            const float *values = c10l_data(terms[rank]);
            double largest = 0;
            for (int64_t j = i / BLOCK * BLOCK; j < count && j / BLOCK == i / BLOCK; j++)
                largest = fmax(largest, fabsf(values[j]));
            sum += values[i];
            magnitudes += fabsf(values[i]);
            block_magnitudes += largest;
        }
        const double bound = level == C10L_QUANTIZE_FLOAT16
                                 ? 1.1 * magnitudes / 1024 + size * 0x1p-25 * divisor
                                 : 1.1 * block_magnitudes / largest_code;
        CHECK(fabs(found[i] * divisor - sum) <= bound);
    }
}

/* The tensor starts `offset` elements into its memory. */
static void check_quantized(const member *self, c10l_quantization level, c10l_reduce_op op,
                            c10l_dtype dtype, int64_t count, int64_t offset) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *terms[MOST_RANKS] = {0};
    for (int32_t rank = 0; rank < self->size; rank++)
        terms[rank] = terms_of(rank, dtype, count);
    c10l_tensor *padded = MADE(c10l_cat(TENSORS(ramp_from(0, offset), terms[self->rank]), 0));
    c10l_tensor *x = MADE(c10l_narrow(on_device(self, as_dtype(padded, dtype)), 0, offset, count));
    CHECK_OK(c10l_all_reduce_quantized(self->group, x, op, level));
    const int32_t divisor = op == C10L_REDUCE_AVG ? self->size : 1;
    c10l_tensor *expected = two_phases(level, terms, self->size, divisor);
    CHECK(same_bits(on_cpu(x), as_dtype(expected, dtype)));
    check_bounds(level, terms, self->size, divisor, expected);
}

RANK_TEST(a_quantized_all_reduce_has_the_cpus_codes_and_bounds) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16, C10L_FLOAT64};
    for (c10l_quantization level = C10L_QUANTIZE_FLOAT16; level <= C10L_QUANTIZE_INT4; level++) {
        for (int i = 0; i < COUNT_OF(dtypes); i++) {
            check_quantized(self, level, C10L_REDUCE_SUM, dtypes[i], 1061, 0);
            check_quantized(self, level, C10L_REDUCE_AVG, dtypes[i], 1 + 11 * i, 1);
        }
    }
    /* On the host's runtime, these are more than one sweep of each kernel's grid. */
    check_quantized(self, C10L_QUANTIZE_INT6, C10L_REDUCE_AVG, C10L_BFLOAT16, 133001, 0);
    c10l_tensor *empty = on_device(self, ramp_from(0, 0));
    CHECK_OK(c10l_all_reduce_quantized(self->group, empty, C10L_REDUCE_SUM, C10L_QUANTIZE_INT8));
}

/* float16 has all the digits of bfloat16, but less range. */
PAIR_TEST(bfloat16_can_be_sent_as_float16_within_its_range) {
    c10l_tensor *values = self->rank == 0 ? vector_of(C10L_BFLOAT16, REALS(1.0078125, 49152, 1e-10))
                                          : vector_of(C10L_BFLOAT16, REALS(-1, 49152, 1e-10));
    c10l_tensor *x = on_device(self, values);
    CHECK_OK(c10l_all_reduce_quantized(self->group, x, C10L_REDUCE_SUM, C10L_QUANTIZE_FLOAT16));
    CHECK_VALUES(on_cpu(x), 0.0078125, INFINITY, 0);
}

RANK_TEST(an_infinity_or_nan_stays_in_its_place_on_the_device) {
    enum { COUNT = 2 * SLICE_MULTIPLE };
    for (c10l_quantization level = C10L_QUANTIZE_FLOAT16; level <= C10L_QUANTIZE_INT4; level++) {
        c10l_tensor *ours = MADE(c10l_ones_like(ramp_from(0, COUNT)));
        c10l_tensor *expected = MADE(c10l_full_like(ours, C10L_INT(self->size)));
        float *sent = c10l_data(ours);
        float *sums = c10l_data(expected);
        /* In each half, so that both a slice's owner and another rank have them. The last two are
         * in one block, but in different words. */
        for (int at = 0; at < COUNT; at += SLICE_MULTIPLE) {
            const int places[] = {3, BLOCK + 9, 2 * BLOCK + 31, 3 * BLOCK, 3 * BLOCK + 30};
            const float specials[] = {INFINITY, -INFINITY, NAN, INFINITY, -INFINITY};
            for (int i = 0; i < COUNT_OF(places); i++) {
                sent[at + places[i]] = self->rank == 0 ? specials[i] : 1;
                sums[at + places[i]] = i >= 3 && level != C10L_QUANTIZE_FLOAT16 ? NAN : specials[i];
            }
        }
        c10l_tensor *x = on_device(self, ours);
        CHECK_OK(c10l_all_reduce_quantized(self->group, x, C10L_REDUCE_SUM, level));
        CHECK(same_bits(on_cpu(x), expected));
    }
}

PAIR_TEST(a_quantized_all_reduce_sends_the_documented_bits) {
    enum { COUNT = 4 * SLICE_MULTIPLE };
    const double bits[] = {0, 16, 9.25, 7.25, 5.25};
    _Atomic int64_t *sent = host_nccl_variable("host_nccl_bytes_sent");
    c10l_tensor *x = on_device(self, ramp_from(0, COUNT));
    for (c10l_quantization level = C10L_QUANTIZE_FLOAT16; sent && level <= C10L_QUANTIZE_INT4;
         level++) {
        const int64_t before = *sent;
        CHECK_OK(c10l_barrier(self->group));
        CHECK_OK(c10l_all_reduce_quantized(self->group, x, C10L_REDUCE_SUM, level));
        CHECK_OK(c10l_barrier(self->group));
        /* Two ranks send half of the elements in each of two phases. */
        CHECK_EQ(*sent - before, (int64_t)(2 * COUNT * bits[level] / 8));
    }
}
