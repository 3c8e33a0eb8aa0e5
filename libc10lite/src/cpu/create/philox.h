/* The random words of one draw of a generator, from the counter-based generator Philox4x32-10. */
#pragma once

#include "cpu/driver/isa.h"
#include <c10lite/philox.h>

/* Words are made in whole batches, from the start of a block. */
enum { C10I_BATCH_WORDS = 64, C10I_SPARE_WORDS = C10I_BATCH_WORDS + C10L_PHILOX_WORDS };

/* Makes `count` words of a draw's stream from word `first` on, and returns where they begin in
 * `buffer`, which has room for C10I_SPARE_WORDS more. */
#define c10i_random_words C10I_FOR_THIS_ISA(c10i_random_words)
const uint32_t *c10i_random_words(uint32_t *buffer, c10l_generator_state state, uint64_t first,
                                  int64_t count);

/* Passes on the status of the work that a draw was taken for, and undoes the draw on failure. */
static inline c10l_status c10i_undo_draw_if_failed(c10l_generator *generator,
                                                   c10l_generator_state state, c10l_status status) {
    if (status != C10L_OK)
        c10l_generator_undo_draw(generator, &state);
    return status;
}
