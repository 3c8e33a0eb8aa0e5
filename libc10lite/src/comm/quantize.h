/* Floats in fewer bits. At an integer level each block is its largest magnitude as a float, a byte
 * of specials, and its words. */
#pragma once

#include <c10lite/block_codes.h>

enum { C10I_QUANTIZED_BLOCK = C10L_CODES_PER_BLOCK };

/* None of these takes C10L_QUANTIZE_NONE. */
int64_t c10i_quantized_bytes(c10l_quantization level, int64_t count);
void c10i_quantize(c10l_quantization level, void *to, const float *from, int64_t count);
void c10i_dequantize(c10l_quantization level, float *to, const void *from, int64_t count);
