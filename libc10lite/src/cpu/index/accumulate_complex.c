/* The complex loop of accumulate.h, which is compiled once, and works in double. */
#include "cpu/index/accumulate.h"
#include "tensor/scalar.h"

typedef double _Complex number;

static number load(const char *element, c10l_dtype dtype) {
    return dtype == C10L_COMPLEX64 ? *(const float _Complex *)element : *(const number *)element;
}

static void store(char *element, c10l_dtype dtype, number value) {
    if (dtype == C10L_COMPLEX64)
        *(float _Complex *)element = (float _Complex)value;
    else
        *(number *)element = value;
}

void c10i_accumulate_complex(const c10i_indexed_move *move, c10i_update update,
                             const c10l_scalar *factor) {
    C10I_ASSERT((update == C10I_ADD || update == C10I_MULTIPLY) && move->from_scale == 0);
    const c10l_dtype dtype = move->iter.dtypes[C10I_TO];
    number scale = 0;
    c10i_scalar_store(&scale, C10L_COMPLEX128, factor);
    c10i_walk walk;
    for (c10i_walk_start(&walk, &move->iter, 0, move->iter.numel); c10i_walk_next(&walk);) {
        for (int64_t row = 0; row < walk.height; row++) {
            for (int64_t i = 0; i < walk.width; i++) {
                const char *offset = c10i_block_element(walk.blocks[C10I_OFFSETS], row, i);
                char *to = c10i_block_element(walk.blocks[C10I_TO], row, i) +
                           c10i_offset_at(offset, move->last_offset) * move->to_scale;
                number value = load(c10i_block_element(walk.blocks[C10I_FROM], row, i), dtype);
                if (scale != 1) /* 1 + 0i times an infinity has a NaN in it */
                    value *= scale;
                const number own = load(to, dtype);
                store(to, dtype, update == C10I_ADD ? own + value : own * value);
            }
        }
    }
}
