/* The loops of c10i_cast. The common dtypes that C has get a loop for each pair. Half and float8
 * types go through float32, complex ones part by part, and the rest one element at a time. */
#include "cpu/driver/cast.h"

#include "cpu/driver/block.h"
#include "cpu/driver/dtypes.h"
#include "tensor/float8.h"
#include "tensor/scalar.h"

#include <c10lite/convert.h>
#include <c10lite/vec.h>

/* A cast in two steps takes so many elements at a time, which stay in the first-level cache. */
enum { BUFFER_ELEMENTS = 256 };

/* For loops that lie behind many choices. Inlined there, they would be guessed to run too seldom to
 * be worth vectorizing. */
#define OUT_OF_LINE static __attribute__((noinline))

#define CAST_LOOP(to_dtype, to_type, expression)                                                   \
    case to_dtype:                                                                                 \
        C10I_INDEPENDENT                                                                           \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((to_type *)to)[i] = (to_type)(expression);                                            \
        return true

/* `value` reads element i; `as_int32` and `as_int64` take it to those types. */
#define DEFINE_CASTS(name, from_type, value, as_int32, as_int64)                                   \
    OUT_OF_LINE bool name(void *restrict to, c10l_dtype to_dtype, const from_type *restrict from,  \
                          int64_t count) {                                                         \
        switch (to_dtype) {                                                                        \
            CAST_LOOP(C10L_BOOL, uint8_t, (value) != 0);                                           \
        case C10L_INT8:                                                                            \
            CAST_LOOP(C10L_UINT8, uint8_t, as_int32(value));                                       \
        case C10L_UINT16:                                                                          \
            CAST_LOOP(C10L_INT16, int16_t, as_int32(value));                                       \
            CAST_LOOP(C10L_INT32, int32_t, as_int32(value));                                       \
            CAST_LOOP(C10L_INT64, int64_t, as_int64(value));                                       \
            CAST_LOOP(C10L_FLOAT32, float, value);                                                 \
            CAST_LOOP(C10L_FLOAT64, double, value);                                                \
        default:                                                                                   \
            return false;                                                                          \
        }                                                                                          \
    }

DEFINE_CASTS(cast_bool, uint8_t, from[i] != 0, (int32_t), (int64_t))
DEFINE_CASTS(cast_uint8, uint8_t, from[i], (int32_t), (int64_t))
DEFINE_CASTS(cast_int8, int8_t, from[i], (int32_t), (int64_t))
DEFINE_CASTS(cast_uint16, uint16_t, from[i], (int32_t), (int64_t))
DEFINE_CASTS(cast_int16, int16_t, from[i], (int32_t), (int64_t))
DEFINE_CASTS(cast_uint32, uint32_t, from[i], (int32_t), (int64_t))
DEFINE_CASTS(cast_int32, int32_t, from[i], (int32_t), (int64_t))
DEFINE_CASTS(cast_int64, int64_t, from[i], (int32_t), (int64_t))
DEFINE_CASTS(cast_float32, float, from[i], c10l_double_to_int32, c10l_double_to_int64)
DEFINE_CASTS(cast_float64, double, from[i], c10l_double_to_int32, c10l_double_to_int64)

/* Most processors convert vectors of int32 but not of int64, and most values fit the former. */
OUT_OF_LINE void int64_to_float32(float *restrict to, const int64_t *restrict from, int64_t count) {
    for (int64_t done = 0; done < count; done += BUFFER_ELEMENTS) {
        const int64_t step = c10i_min(BUFFER_ELEMENTS, count - done);
        uint64_t high_bits = 0;
        for (int64_t i = done; i < done + step; i++) {
            high_bits |= (uint64_t)from[i] + 0x80000000U;
            to[i] = (float)(int32_t)from[i];
        }
        if (high_bits >> 32)
            cast_int64(to + done, C10L_FLOAT32, from + done, step);
    }
}

/* Returns false, with nothing written, for a pair of dtypes that has no loop of its own. */
static bool cast_native(void *to, c10l_dtype to_dtype, const void *from, c10l_dtype from_dtype,
                        int64_t count) {
    switch (from_dtype) {
    case C10L_BOOL:
        return cast_bool(to, to_dtype, from, count);
    case C10L_UINT8:
        return cast_uint8(to, to_dtype, from, count);
    case C10L_INT8:
        return cast_int8(to, to_dtype, from, count);
    case C10L_UINT16:
        return cast_uint16(to, to_dtype, from, count);
    case C10L_INT16:
        return cast_int16(to, to_dtype, from, count);
    case C10L_UINT32:
        return cast_uint32(to, to_dtype, from, count);
    case C10L_INT32:
        return cast_int32(to, to_dtype, from, count);
    case C10L_INT64:
        return cast_int64(to, to_dtype, from, count);
    case C10L_FLOAT32:
        return cast_float32(to, to_dtype, from, count);
    case C10L_FLOAT64:
        return cast_float64(to, to_dtype, from, count);
    default:
        return false;
    }
}

OUT_OF_LINE void widen_half(float *to, const uint16_t *from, c10l_dtype dtype, int64_t count) {
    const bool is_float16 = dtype == C10L_FLOAT16;
    int64_t i = 0;
    for (; i + VEC_LANES <= count; i += VEC_LANES)
        vec_store(to + i, is_float16 ? vec_load_float16(from + i) : vec_load_bfloat16(from + i));
    for (; i < count; i++)
        to[i] = is_float16 ? c10l_float16_to_float(from[i]) : c10l_bfloat16_to_float(from[i]);
}

OUT_OF_LINE void narrow_to_half(uint16_t *to, c10l_dtype dtype, const float *from, int64_t count) {
    const bool is_float16 = dtype == C10L_FLOAT16;
    int64_t i = 0;
    if (is_float16) {
#pragma GCC unroll 4
        for (; i + VEC_LANES <= count; i += VEC_LANES)
            vec_store_float16(to + i, vec_load(from + i));
    }
    for (; i + VEC_LANES <= count; i += VEC_LANES)
        vec_store_bfloat16(to + i, vec_load(from + i));
    for (; i < count; i++)
        to[i] = is_float16 ? c10l_float_to_float16(from[i]) : c10l_float_to_bfloat16(from[i]);
}

OUT_OF_LINE void cast_float8(void *to, c10l_dtype to_dtype, const void *from, c10l_dtype from_dtype,
                             int64_t count) {
    if (to_dtype == C10L_FLOAT32)
        c10i_widen_float8(to, from, from_dtype, count);
    else
        c10i_narrow_to_float8(to, to_dtype, from, count);
}

static void cast_through_float32(char *to, c10l_dtype to_dtype, const char *from,
                                 c10l_dtype from_dtype, int64_t count) {
    float buffer[BUFFER_ELEMENTS];
    for (int64_t done = 0; done < count; done += BUFFER_ELEMENTS) {
        const int64_t step = c10i_min(BUFFER_ELEMENTS, count - done);
        c10i_cast(buffer, C10L_FLOAT32, from + done * c10i_item_size(from_dtype), from_dtype, step);
        c10i_cast(to + done * c10i_item_size(to_dtype), to_dtype, buffer, C10L_FLOAT32, step);
    }
}

static void cast_to_complex(char *to, c10l_dtype to_dtype, const char *from, c10l_dtype from_dtype,
                            int64_t count) {
    const c10l_dtype part = c10i_real_dtype(to_dtype);
    const int64_t size = c10i_item_size(part);
    _Alignas(double) char buffer[BUFFER_ELEMENTS * sizeof(double)];
    for (int64_t done = 0; done < count; done += BUFFER_ELEMENTS) {
        const int64_t step = c10i_min(BUFFER_ELEMENTS, count - done);
        const c10i_block real_parts = {to + done * 2 * size, 2 * size, 0};
        c10i_cast(buffer, part, from + done * c10i_item_size(from_dtype), from_dtype, step);
        memset(real_parts.data, 0, (size_t)(step * 2 * size));
        c10i_copy_block(real_parts, (c10i_block){buffer, size, 0}, step, 1, size);
    }
}

static void cast_each(char *to, c10l_dtype to_dtype, const char *from, c10l_dtype from_dtype,
                      int64_t count) {
    C10I_ASSERT(c10i_is_among(to_dtype, C10I_CPU_STORABLE));
    C10I_ASSERT(c10i_is_among(from_dtype, C10I_CPU_STORABLE));
    for (int64_t i = 0; i < count; i++) {
        const c10l_scalar value =
            c10i_scalar_load(from + i * c10i_item_size(from_dtype), from_dtype);
        c10i_scalar_store(to + i * c10i_item_size(to_dtype), to_dtype, &value);
    }
}

static bool keeps_bits(c10l_dtype a, c10l_dtype b) {
    return a == b || (c10i_kind_of(a) == C10I_KIND_INT && c10i_kind_of(b) == C10I_KIND_INT &&
                      c10i_item_size(a) == c10i_item_size(b));
}

static bool is_complex(c10l_dtype dtype) {
    return c10i_kind_of(dtype) == C10I_KIND_COMPLEX;
}

static bool is_narrow_float(c10l_dtype dtype) {
    return c10i_is_half(dtype) || c10i_is_float8(dtype);
}

void c10i_cast(void *to, c10l_dtype to_dtype, const void *from, c10l_dtype from_dtype,
               int64_t count) {
    if (keeps_bits(to_dtype, from_dtype))
        memmove(to, from, (size_t)(count * c10i_item_size(to_dtype)));
    else if (is_complex(to_dtype) && is_complex(from_dtype))
        c10i_cast(to, c10i_real_dtype(to_dtype), from, c10i_real_dtype(from_dtype), 2 * count);
    else if (is_complex(to_dtype))
        cast_to_complex(to, to_dtype, from, from_dtype, count);
    else if (c10i_is_half(from_dtype) && to_dtype == C10L_FLOAT32)
        widen_half(to, from, from_dtype, count);
    else if (c10i_is_half(to_dtype) && from_dtype == C10L_FLOAT32)
        narrow_to_half(to, to_dtype, from, count);
    else if ((c10i_is_float8(from_dtype) && to_dtype == C10L_FLOAT32) ||
             (c10i_is_float8(to_dtype) && from_dtype == C10L_FLOAT32))
        cast_float8(to, to_dtype, from, from_dtype, count);
    else if (from_dtype == C10L_INT64 && to_dtype == C10L_FLOAT32)
        int64_to_float32(to, from, count);
    else if (is_narrow_float(from_dtype) || is_narrow_float(to_dtype))
        cast_through_float32(to, to_dtype, from, from_dtype, count);
    else if (!cast_native(to, to_dtype, from, from_dtype, count))
        cast_each(to, to_dtype, from, from_dtype, count);
}
