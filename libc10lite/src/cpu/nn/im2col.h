/* Turns a sliding window into loops over adjacent elements, by an im2col in which taps share
 * copies.
 *
 * A plane of outputs is cut into blocks: whole rows, or a piece of one row. What one block reads
 * from one plane is packed: copied, widened and padded, so that each tap finds its inputs for the
 * whole block side by side, whatever the stride. Plain im2col makes one copy for each tap. Here,
 * taps that read the same inputs some outputs apart share a copy, called a phase. A 3 by 3 window
 * over whole rows has three, one for each column of taps:
 *
 *                 phase 0    phase 1    phase 2
 *               +----------+----------+----------+
 *     row 0     | tap 0, 0 | tap 0, 1 | tap 0, 2 |    Each tap starts at its row of its phase,
 *     row 1     | tap 1, 0 | tap 1, 1 | tap 1, 2 |    and reads on for as many rows
 *     row 2     | tap 2, 0 | tap 2, 1 | tap 2, 2 |    as the block has.
 *     ...       |          |          |          |
 *               +----------+----------+----------+
 *
 * With three axes a block lies in one slice of outputs, and a packed plane has such phases for each
 * slice of taps in turn. */
#pragma once

#include "cpu/driver/isa.h"
#include "ops/nn/window.h"

/* Tap k reads phase k % phases, from element k / phases * shift on. */
typedef struct c10i_im2col_axis {
    int64_t outputs; /* of a whole block */
    int64_t blocks;
    int64_t phases;
    int64_t shift;
    int64_t length; /* of a phase */
} c10i_im2col_axis;

typedef struct c10i_im2col {
    c10i_window window;
    c10l_dtype input_dtype;
    float padding; /* its value, if `dtype` is float32; else it is 0 */

    /* Plain im2col: each tap is a phase of its own. The phases are then the rows of a matrix of
     * patches, and start `phase_size` elements apart. */
    bool as_patches;

    /* Set by c10i_plan_im2col. */
    c10l_dtype dtype; /* what products of the input are summed in */
    c10i_im2col_axis down;
    c10i_im2col_axis across;
    int64_t phase_size;
    int64_t size; /* of one packed plane */
} c10i_im2col;

/* Chooses blocks of at most `most_outputs`, whose packed planes have at most `budget` elements,
 * unless that would make a block too short for vectors. */
#define c10i_plan_im2col C10I_FOR_THIS_ISA(c10i_plan_im2col)
void c10i_plan_im2col(c10i_im2col *im2col, int64_t most_outputs, int64_t budget);

static inline int64_t c10i_block_count(const c10i_im2col *im2col) {
    return im2col->window.deep.outputs * im2col->down.blocks * im2col->across.blocks;
}

static inline int64_t c10i_block_size(const c10i_im2col *im2col) {
    return im2col->down.outputs * im2col->across.outputs;
}

/* Room for `count` packed planes in a row. Whole vectors may be read from any element of them. */
#define c10i_packed_bytes C10I_FOR_THIS_ISA(c10i_packed_bytes)
int64_t c10i_packed_bytes(const c10i_im2col *im2col, int64_t count);

/* Where each tap starts, in row-major order, for each of `count` packed planes in a row. */
#define c10i_tap_offsets C10I_FOR_THIS_ISA(c10i_tap_offsets)
void c10i_tap_offsets(int64_t *offsets, const c10i_im2col *im2col, int64_t count);

/* The outputs from `first` on in their plane, which is at `slice`, `row` and `column`. */
typedef struct c10i_output_block {
    int64_t slice;
    int64_t row;
    int64_t column;
    int64_t first;
    int64_t count;
} c10i_output_block;

#define c10i_output_block_at C10I_FOR_THIS_ISA(c10i_output_block_at)
c10i_output_block c10i_output_block_at(const c10i_im2col *im2col, int64_t index);

/* Packs what a block reads from each of `count` contiguous planes. */
#define c10i_pack_planes C10I_FOR_THIS_ISA(c10i_pack_planes)
void c10i_pack_planes(void *to, const c10i_im2col *im2col, const c10i_output_block *block,
                      const char *planes, int64_t count);
