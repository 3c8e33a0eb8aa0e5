/* Gives a kernel the blocks of a quantized weight. */
#pragma once

#include "cpu/driver/staging.h"
#include "ops/nn/quantized/blocks.h"

/* As c10i_stage_input does. A view of bytes may also begin where no scale can. */
static inline const c10l_tensor *c10i_stage_blocks(c10i_staging *staging, c10l_tensor *blocks) {
    if (blocks != C10L_NONE && (uintptr_t)blocks->data % sizeof(float) != 0)
        return c10i_stage_copy(staging, blocks, C10L_UINT8);
    return c10i_stage_input(staging, blocks, C10L_UINT8);
}

static inline uint8_t *c10i_group_at(const c10l_tensor *blocks, int64_t group) {
    return (uint8_t *)blocks->data + group * blocks->sizes[1] * blocks->sizes[2];
}
