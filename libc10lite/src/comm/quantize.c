/* Blockwise absmax quantization of floats to 8, 6 or 4 bits, for the wire between hosts. */
#include "comm/quantize.h"

#include "base/common.h"

#include <c10lite/convert.h>
#include <string.h>

enum { BLOCK = C10I_QUANTIZED_BLOCK, HEADER_BYTES = sizeof(float) + 1 };

static int64_t block_bytes(int bits) {
    return HEADER_BYTES + BLOCK * bits / 8;
}

int64_t c10i_quantized_bytes(c10l_quantization level, int64_t count) {
    if (level == C10L_QUANTIZE_FLOAT16)
        return count * (int64_t)sizeof(uint16_t);
    return c10i_ceil_div(count, BLOCK) * block_bytes(c10l_code_bits(level));
}

static void encode_block(int bits, uint8_t *to, const float values[BLOCK]) {
    const c10l_block_header header = c10l_block_header_of(values, BLOCK);
    memcpy(to, &header.largest, sizeof(float));
    to[sizeof(float)] = (uint8_t)header.specials;
    to += HEADER_BYTES;
    for (int first = 0; first < BLOCK; first += C10L_CODES_PER_WORD, to += bits) {
        const uint64_t word = c10l_encode_word(bits, header, values + first);
        for (int i = 0; i < bits; i++)
            to[i] = (uint8_t)(word >> (8 * i));
    }
}

static void decode_block(int bits, float values[BLOCK], const uint8_t *from) {
    c10l_block_header header = {.specials = from[sizeof(float)]};
    memcpy(&header.largest, from, sizeof(float));
    from += HEADER_BYTES;
    for (int first = 0; first < BLOCK; first += C10L_CODES_PER_WORD, from += bits) {
        uint64_t word = 0;
        for (int i = 0; i < bits; i++)
            word |= (uint64_t)from[i] << (8 * i);
        c10l_decode_word(bits, header, word, values + first);
    }
}

void c10i_quantize(c10l_quantization level, void *to, const float *from, int64_t count) {
    if (level == C10L_QUANTIZE_FLOAT16) {
        for (int64_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = c10l_float_to_float16(from[i]);
        return;
    }
    const int bits = c10l_code_bits(level);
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
    const int bits = c10l_code_bits(level);
    const uint8_t *block = from;
    for (int64_t done = 0; done < count; done += BLOCK, block += block_bytes(bits)) {
        float values[BLOCK];
        decode_block(bits, values, block);
        memcpy(to + done, values, (size_t)c10i_min(BLOCK, count - done) * sizeof(float));
    }
}
