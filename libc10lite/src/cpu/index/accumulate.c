/* The loops of accumulate.h: one walk over indexed elements, compiled for each dtype and
 * operation. */
#include "cpu/index/accumulate.h"

#include "cpu/driver/cast.h"
#include "tensor/scalar.h"

#include <c10lite/convert.h>

/* Room for an element of any real dtype. Integers are unsigned, so that they wrap around. */
typedef union number {
    uint8_t truth;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} number;

typedef void (*element_fn)(char *to, const char *from, number factor);

C10I_INLINE void apply_to_adjacent(char *restrict to, const char *restrict from, int64_t count,
                                   element_fn apply, int64_t to_size, int64_t from_size,
                                   number factor) {
    C10I_INDEPENDENT
    for (int64_t i = 0; i < count; i++)
        apply(to + i * to_size, from + i * from_size, factor);
}

/* Out of line, since the walk is larger than each of the many loops that it would be copied into.
 */
static __attribute__((noinline)) void start_walk(c10i_walk *walk, const c10l_iter *iter) {
    c10i_walk_start(walk, iter, 0, iter->numel);
}

static __attribute__((noinline)) bool next_block(c10i_walk *walk) {
    return c10i_walk_next(walk);
}

/* `apply` and the sizes are constants, so each use compiles to loops of its own. */
C10I_INLINE void apply_to_indexed(const c10i_indexed_move *move, element_fn apply, int64_t to_size,
                                  int64_t from_size, number factor) {
    const c10l_iter *iter = &move->iter;
    const int64_t to_step = iter->strides[0][C10I_TO];
    const int64_t from_step = iter->strides[0][C10I_FROM];
    const int64_t offset_step = iter->strides[0][C10I_OFFSETS];
    const int64_t to_scale = move->to_scale;
    const int64_t from_scale = move->from_scale;
    const uint64_t last_offset = move->last_offset;
    const bool are_rows = offset_step == 0 && to_step == to_size && from_step == from_size;
    c10i_walk walk;
    for (start_walk(&walk, iter); next_block(&walk);) {
        const int64_t width = walk.width;
        for (int64_t row = 0; row < walk.height; row++) {
            char *to = c10i_block_element(walk.blocks[C10I_TO], row, 0);
            const char *from = c10i_block_element(walk.blocks[C10I_FROM], row, 0);
            const char *offsets = c10i_block_element(walk.blocks[C10I_OFFSETS], row, 0);
            if (are_rows) {
                const int64_t offset = c10i_offset_at(offsets, last_offset);
                apply_to_adjacent(to + offset * to_scale, from + offset * from_scale, width, apply,
                                  to_size, from_size, factor);
                continue;
            }
            for (int64_t i = 0; i < width; i++) {
                const int64_t offset = c10i_offset_at(offsets + i * offset_step, last_offset);
                apply(to + i * to_step + offset * to_scale,
                      from + i * from_step + offset * from_scale, factor);
            }
        }
    }
}

/* The formulas are in terms of the element `a`, the value `b` and the factor `k`. */
#define DEFINE_COMBINE(name, type, sum, product)                                                   \
    C10I_INLINE void add_##name(char *to, const char *from, number factor) {                       \
        const type a = *(const type *)to, b = *(const type *)from, k = factor.name;                \
        *(type *)to = (type)(sum);                                                                 \
    }                                                                                              \
    C10I_INLINE void multiply_##name(char *to, const char *from, number factor) {                  \
        (void)factor;                                                                              \
        const type a = *(const type *)to, b = *(const type *)from;                                 \
        *(type *)to = (type)(product);                                                             \
    }                                                                                              \
    static void combine_##name(const c10i_indexed_move *move, c10i_update update, number factor) { \
        if (update == C10I_ADD)                                                                    \
            apply_to_indexed(move, add_##name, sizeof(type), sizeof(type), factor);                \
        else                                                                                       \
            apply_to_indexed(move, multiply_##name, sizeof(type), sizeof(type), factor);           \
    }

DEFINE_COMBINE(truth, uint8_t, a || (k && b), (a && b))
DEFINE_COMBINE(u8, uint8_t, a + k * b, (a * b))
DEFINE_COMBINE(u16, uint16_t, a + (uint32_t)k * b, (uint32_t)a *b)
DEFINE_COMBINE(u32, uint32_t, a + k * b, (a * b))
DEFINE_COMBINE(u64, uint64_t, a + k * b, (a * b))
DEFINE_COMBINE(f32, float, a + k * b, (a * b))
DEFINE_COMBINE(f64, double, a + k * b, (a * b))

/* One loop keeps the larger of two, or the smaller, since `k` can turn their order round: a float
 * is multiplied by -1, and an integer has its bits flipped. A NaN always stays. The choice is made
 * on the bits, since a branch could not be predicted. */
#define DEFINE_EXTREME(name, type, bits, wins)                                                     \
    C10I_INLINE void keep_##name(char *to, const char *from, number order) {                       \
        const number own = {.name = *(const type *)to}, other = {.name = *(const type *)from};     \
        const type a = own.name, b = other.name, k = order.name;                                   \
        const number kept = {.bits = own.bits ^ ((own.bits ^ other.bits) * (wins))};               \
        *(type *)to = kept.name;                                                                   \
    }                                                                                              \
    static void extremes_##name(const c10i_indexed_move *move, number order) {                     \
        apply_to_indexed(move, keep_##name, sizeof(type), sizeof(type), order);                    \
    }

DEFINE_EXTREME(u8, uint8_t, u8, (b ^ k) > (a ^ k))
DEFINE_EXTREME(u16, uint16_t, u16, (b ^ k) > (a ^ k))
DEFINE_EXTREME(u32, uint32_t, u32, (b ^ k) > (a ^ k))
DEFINE_EXTREME(u64, uint64_t, u64, (b ^ k) > (a ^ k))
DEFINE_EXTREME(f32, float, u32, (k * b > k * a) | (b != b))
DEFINE_EXTREME(f64, double, u64, (k * b > k * a) | (b != b))

/* Signed integers are in the order of unsigned ones once their sign bits are flipped. */
static void keep_extremes(const c10i_indexed_move *move, bool smallest) {
    const c10l_dtype dtype = move->iter.dtypes[C10I_FROM];
    const uint64_t flip = smallest ? UINT64_MAX : 0;
    if (dtype == C10L_FLOAT32)
        extremes_f32(move, (number){.f32 = smallest ? -1.0F : 1.0F});
    else if (dtype == C10L_FLOAT64)
        extremes_f64(move, (number){.f64 = smallest ? -1.0 : 1.0});
    else if (dtype == C10L_INT64)
        extremes_u64(move, (number){.u64 = flip ^ UINT64_C(1) << 63});
    else if (dtype == C10L_INT32)
        extremes_u32(move, (number){.u32 = (uint32_t)(flip ^ 1U << 31)});
    else if (dtype == C10L_INT16)
        extremes_u16(move, (number){.u16 = (uint16_t)(flip ^ 1U << 15)});
    else
        extremes_u8(move, (number){.u8 = (uint8_t)(flip ^ (dtype == C10L_INT8 ? 1U << 7 : 0))});
}

C10I_INLINE void add_f32_to_f64(char *to, const char *from, number factor) {
    *(double *)to += factor.f32 * *(const float *)from;
}

void c10i_accumulate_indexed(const c10i_indexed_move *move, c10i_update update,
                             const c10l_scalar *factor) {
    static void (*const by_dtype[C10L_KNOWN_DTYPE_COUNT])(const c10i_indexed_move *, c10i_update,
                                                          number) = {
        [C10L_BOOL] = combine_truth,  [C10L_UINT8] = combine_u8,    [C10L_INT8] = combine_u8,
        [C10L_INT16] = combine_u16,   [C10L_INT32] = combine_u32,   [C10L_INT64] = combine_u64,
        [C10L_FLOAT32] = combine_f32, [C10L_FLOAT64] = combine_f64,
    };
    const c10l_dtype dtype = move->iter.dtypes[C10I_FROM];
    C10I_ASSERT(by_dtype[dtype] && update != C10I_REPLACE);
    number converted = {.u64 = 0};
    c10i_scalar_store(&converted, dtype, factor);
    if (update == C10I_MAXIMUM || update == C10I_MINIMUM)
        keep_extremes(move, update == C10I_MINIMUM);
    else if (move->iter.dtypes[C10I_TO] != dtype)
        apply_to_indexed(move, add_f32_to_f64, sizeof(double), sizeof(float), converted);
    else
        by_dtype[dtype](move, update, converted);
}

C10I_INLINE void widen_float16(char *to, const char *from, number unused) {
    (void)unused;
    *(float *)to = c10l_float16_to_float(*(const uint16_t *)from);
}

C10I_INLINE void widen_bfloat16(char *to, const char *from, number unused) {
    (void)unused;
    *(float *)to = c10l_bfloat16_to_float(*(const uint16_t *)from);
}

C10I_INLINE void round_to_float16(char *to, const char *from, number unused) {
    (void)unused;
    *(uint16_t *)to = c10l_float_to_float16(*(const float *)from);
}

C10I_INLINE void round_to_bfloat16(char *to, const char *from, number unused) {
    (void)unused;
    *(uint16_t *)to = c10l_float_to_bfloat16(*(const float *)from);
}

/* These two get the narrow dtype in place of a factor. */
C10I_INLINE void widen_to_f64(char *to, const char *from, number dtype) {
    float value = 0;
    if (dtype.u32 == C10L_FLOAT32)
        value = *(const float *)from;
    else
        (dtype.u32 == C10L_FLOAT16 ? widen_float16 : widen_bfloat16)((char *)&value, from, dtype);
    *(double *)to = value;
}

C10I_INLINE void round_from_f64(char *to, const char *from, number dtype) {
    const float value = (float)*(const double *)from;
    if (dtype.u32 == C10L_FLOAT32)
        *(float *)to = value;
    else
        (dtype.u32 == C10L_FLOAT16 ? round_to_float16 : round_to_bfloat16)(to, (const char *)&value,
                                                                           dtype);
}

void c10i_convert_indexed(const c10i_indexed_move *move) {
    const c10l_dtype *dtypes = move->iter.dtypes;
    C10I_ASSERT(c10i_item_size(dtypes[C10I_FROM]) != c10i_item_size(dtypes[C10I_TO]));
    const number none = {.u64 = 0};
    if (dtypes[C10I_TO] == C10L_FLOAT64)
        apply_to_indexed(move, widen_to_f64, sizeof(double), c10i_item_size(dtypes[C10I_FROM]),
                         (number){.u32 = dtypes[C10I_FROM]});
    else if (dtypes[C10I_FROM] == C10L_FLOAT64)
        apply_to_indexed(move, round_from_f64, c10i_item_size(dtypes[C10I_TO]), sizeof(double),
                         (number){.u32 = dtypes[C10I_TO]});
    else if (dtypes[C10I_FROM] == C10L_FLOAT16)
        apply_to_indexed(move, widen_float16, sizeof(float), sizeof(uint16_t), none);
    else if (dtypes[C10I_FROM] == C10L_BFLOAT16)
        apply_to_indexed(move, widen_bfloat16, sizeof(float), sizeof(uint16_t), none);
    else if (dtypes[C10I_TO] == C10L_FLOAT16)
        apply_to_indexed(move, round_to_float16, sizeof(uint16_t), sizeof(float), none);
    else
        apply_to_indexed(move, round_to_bfloat16, sizeof(uint16_t), sizeof(float), none);
}
