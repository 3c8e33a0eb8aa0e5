/* Blockwise absmax quantization of floats to 8, 6 or 4 bits, for the wire between hosts. */
#include "comm/quantize.h"

#include "base/common.h"

#include <c10lite/convert.h>
#include <math.h>
#include <string.h>

enum { BLOCK = C10I_QUANTIZED_BLOCK, HEADER_BYTES = sizeof(float) + 1, CODES_PER_WORD = 8 };
enum { HAS_POSITIVE_INFINITY = 1, HAS_NEGATIVE_INFINITY = 2, HAS_NAN = 3 };

static int bits_of(c10l_quantization level) {
    return level == C10L_QUANTIZE_INT8 ? 8 : level == C10L_QUANTIZE_INT6 ? 6 : 4;
}

static int64_t block_bytes(int bits) {
    return HEADER_BYTES + BLOCK * bits / 8;
}

int64_t c10i_quantized_bytes(c10l_quantization level, int64_t count) {
    if (level == C10L_QUANTIZE_FLOAT16)
        return count * (int64_t)sizeof(uint16_t);
    return c10i_ceil_div(count, BLOCK) * block_bytes(bits_of(level));
}

/* The scale is a double, since its inverse can overflow a float. */
static void encode_block(int bits, uint8_t *to, const float values[BLOCK]) {
    const int zero = 1 << (bits - 1);
    float largest = 0;
    uint8_t special = 0;
    for (int i = 0; i < BLOCK; i++) {
        if (isfinite(values[i]))
            largest = fabsf(values[i]) > largest ? fabsf(values[i]) : largest;
        else
            special |= isnan(values[i]) ? HAS_NAN
                       : values[i] > 0  ? HAS_POSITIVE_INFINITY
                                        : HAS_NEGATIVE_INFINITY;
    }
    memcpy(to, &largest, sizeof largest);
    to[sizeof largest] = special;
    to += HEADER_BYTES;
    const double scale = largest > 0 ? (zero - 1) / (double)largest : 0;
    for (int first = 0; first < BLOCK; first += CODES_PER_WORD, to += bits) {
        uint64_t word = 0;
        for (int i = 0; i < CODES_PER_WORD; i++) {
            const float value = values[first + i];
            const int64_t code = isfinite(value) ? (int64_t)(value * scale + (zero + 0.5)) : 0;
            word |= (uint64_t)code << (i * bits);
        }
        for (int i = 0; i < bits; i++)
            to[i] = (uint8_t)(word >> (8 * i));
    }
}

static void decode_block(int bits, float values[BLOCK], const uint8_t *from) {
    static const float specials[] = {NAN, INFINITY, -INFINITY, NAN};
    const int zero = 1 << (bits - 1);
    float largest;
    memcpy(&largest, from, sizeof largest);
    const float special = specials[from[sizeof largest] & HAS_NAN];
    from += HEADER_BYTES;
    const double step = (double)largest / (zero - 1);
    for (int first = 0; first < BLOCK; first += CODES_PER_WORD, from += bits) {
        uint64_t word = 0;
        for (int i = 0; i < bits; i++)
            word |= (uint64_t)from[i] << (8 * i);
        for (int i = 0; i < CODES_PER_WORD; i++) {
            const int code = (int)(word >> (i * bits) & (2U * zero - 1));
            values[first + i] = code ? (float)((code - zero) * step) : special;
        }
    }
}

void c10i_quantize(c10l_quantization level, void *to, const float *from, int64_t count) {
    if (level == C10L_QUANTIZE_FLOAT16) {
        for (int64_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = c10l_float_to_float16(from[i]);
        return;
    }
    const int bits = bits_of(level);
    uint8_t *block = to;
    for (int64_t done = 0; done < count; done += BLOCK, block += block_bytes(bits)) {
        float values[BLOCK] = {0};
        memcpy(values, from + done, (size_t)c10i_min(BLOCK, count - done) * sizeof(float));
        encode_block(bits, block, values);
    }
}

void c10i_dequantize(c10l_quantization level, float *to, const void *from, int64_t count) {
    if (level == C10L_QUANTIZE_FLOAT16) {
        for (int64_t i = 0; i < count; i++)
            to[i] = c10l_float16_to_float(((const uint16_t *)from)[i]);
        return;
    }
    const int bits = bits_of(level);
    const uint8_t *block = from;
    for (int64_t done = 0; done < count; done += BLOCK, block += block_bytes(bits)) {
        float values[BLOCK];
        decode_block(bits, values, block);
        memcpy(to + done, values, (size_t)c10i_min(BLOCK, count - done) * sizeof(float));
    }
}
