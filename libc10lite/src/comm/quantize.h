/* Floats in fewer bits. An integer level has blocks of 32: the largest finite magnitude as a float,
 * one byte, and the codes. A code is a multiple of that magnitude over the level's largest number.
 * Code 0 marks a value that is not finite, and the byte says which: NaN, unless all such are one
 * infinity. */
#pragma once

#include <c10lite/group.h>

/* A smaller block follows the magnitudes more closely, and spends more on headers. */
enum { C10I_QUANTIZED_BLOCK = 32 };

/* None of these takes C10L_QUANTIZE_NONE. */
int64_t c10i_quantized_bytes(c10l_quantization level, int64_t count);
void c10i_quantize(c10l_quantization level, void *to, const float *from, int64_t count);
void c10i_dequantize(c10l_quantization level, float *to, const void *from, int64_t count);
