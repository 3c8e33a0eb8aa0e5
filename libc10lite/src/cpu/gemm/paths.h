/* The paths behind gemm.h, and the micro-kernel that they share, which keeps a tile of sums in
 * registers. */
#pragma once

#include "cpu/gemm/gemm.h"

#include <c10lite/vec.h>

/* The depth that each path takes in one step (kc, in the terms of BLIS). A longer step updates the
 * sums less often, and a shorter one keeps its operands in a nearer cache. They fix the order of
 * summation, so they are the same on every instruction set. */
enum {
    PACKED_DEPTH = 256,   /* a tile's rows of a take 8 KiB at most */
    UNPACKED_DEPTH = 32,  /* each row of b is a stream from memory */
    DOT_DEPTH = 2048,     /* a row of a or a column of b takes 8 KiB */
    ONE_DOT_DEPTH = 4096, /* each lane adds 256 terms */
    GENERIC_DEPTH = 128,  /* the bytes of PACKED_DEPTH, in elements of twice the size */
    STAGED_RUN = 1024,    /* of 8-byte elements, a few of which fit the first-level cache */
    INDIRECT_DEPTH = 288, /* 32 channels of 3 by 3 */

    /* The depth between two carries, for a path that adds UNPACKED_DEPTH terms to its sums at a
     * time, and for one that adds more. No path gets more floats at once. */
    UNPACKED_SPAN = 8192,
    DEEP_SPAN = 16384,
};

/* The sizes that fit the work to registers and caches, and change no bit. */
enum {
    /* The tile (mr by nr). With a row of b and a value of a, it takes 15 of the 16 registers of
     * AVX2, and 28 of the 32 of the others. */
    TILE_ROWS = REG_LANES == 8 ? 6 : 8,
    TILE_REGS = REG_LANES == 8 ? 2 : 3,
    TILE_COLUMNS = TILE_REGS * REG_LANES,

    /* With AVX-512, a lower and wider tile, which divides the common sizes of small products. */
    WIDE_ROWS = REG_LANES == 16 ? 6 : TILE_ROWS,
    WIDE_REGS = REG_LANES == 16 ? 4 : TILE_REGS,
    WIDE_COLUMNS = WIDE_REGS * REG_LANES,

    PACKED_COLUMNS = 384, /* the widest block of b, which takes 384 KiB of the second-level cache */
    NARROW_COLUMNS = 96,  /* the narrowest: whole tiles on every instruction set */
    A_PANEL_WIDTH = 8,    /* TILE_ROWS, rounded up so that a step of depth is one move */
    A_STRIP_ROWS = 48,    /* of a transposed a, packed at once: whole tiles and whole cache lines */

    /* Dot products at once. Each has a whole vector of sums, so fewer fit narrower registers. */
    DOT_ROWS = VEC_PARTS == 1 ? 4 : 2,
    DOT_COLUMNS = VEC_PARTS == 1 ? 6 : 3,

    GENERIC_ROWS = 4,      /* of its tile, which has two registers in each */
    GENERIC_COLUMNS = 128, /* of its block of b, which takes 128 KiB */
    STAGED_ROWS = 4,       /* more would repay packing b */
};
_Static_assert(C10I_GEMM_COLUMN_MULTIPLE % TILE_COLUMNS == 0 && A_STRIP_ROWS % TILE_ROWS == 0 &&
                   TILE_ROWS <= A_PANEL_WIDTH,
               "blocks must hold whole tiles");

/* The paths. Those named _dots need the columns of b to be contiguous, and those named _rows its
 * rows, unless they are staged. */
#define c10i_gemv_dots C10I_FOR_THIS_ISA(c10i_gemv_dots)
#define c10i_gemv_rows C10I_FOR_THIS_ISA(c10i_gemv_rows)
#define c10i_gemm_unpacked_dots C10I_FOR_THIS_ISA(c10i_gemm_unpacked_dots)
#define c10i_gemm_unpacked_rows C10I_FOR_THIS_ISA(c10i_gemm_unpacked_rows)
#define c10i_gemm_small C10I_FOR_THIS_ISA(c10i_gemm_small)
#define c10i_gemm_packed C10I_FOR_THIS_ISA(c10i_gemm_packed)
#define c10i_gemm_generic C10I_FOR_THIS_ISA(c10i_gemm_generic)
#define c10i_gemm_staged_dots C10I_FOR_THIS_ISA(c10i_gemm_staged_dots)
#define c10i_gemv_staged_rows C10I_FOR_THIS_ISA(c10i_gemv_staged_rows)
void c10i_gemv_dots(const c10i_gemm *gemm, void *scratch);
void c10i_gemv_rows(const c10i_gemm *gemm, void *scratch);
void c10i_gemm_unpacked_dots(const c10i_gemm *gemm, void *scratch);
void c10i_gemm_unpacked_rows(const c10i_gemm *gemm, void *scratch);
void c10i_gemm_small(const c10i_gemm *gemm, void *scratch);
void c10i_gemm_packed(const c10i_gemm *gemm, void *scratch);
void c10i_gemm_generic(const c10i_gemm *gemm, void *scratch);
void c10i_gemm_staged_dots(const c10i_gemm *gemm, void *scratch);
void c10i_gemv_staged_rows(const c10i_gemm *gemm, void *scratch);

/* sums += a * b, where row k of b is floats from element `offsets[k]` on, read in whole registers.
 * If `row_starts` has data, it is a column of floats, and each row of sums starts as its own. The
 * scratch space holds TILE_ROWS rows of a, up to INDIRECT_DEPTH floats each. */
#define c10i_gemm_indirect C10I_FOR_THIS_ISA(c10i_gemm_indirect)
void c10i_gemm_indirect(const c10i_gemm *gemm, const int64_t *offsets, c10i_matrix row_starts,
                        void *scratch);

typedef struct c10i_float_rows {
    const float *data;
    int64_t stride;
} c10i_float_rows;

/* The matrix itself if it is rows of floats already, and else a copy in `buffer`. */
static inline c10i_float_rows c10i_as_float_rows(c10i_matrix matrix, int64_t rows, int64_t columns,
                                                 float *buffer) {
    if (matrix.dtype == C10L_FLOAT32 && (matrix.column_stride == 1 || columns == 1))
        return (c10i_float_rows){(const float *)matrix.data, matrix.row_stride};
    c10i_load_matrix(buffer, C10L_FLOAT32, columns, matrix, rows, columns);
    return (c10i_float_rows){buffer, columns};
}

/* Prefetches into the first-level cache and the second. The address is a number, since it may lie
 * outside any object. */
C10I_INLINE void c10i_prefetch_l1(uintptr_t address) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)address, 0, 3);
}

C10I_INLINE void c10i_prefetch_l2(uintptr_t address) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    __builtin_prefetch((const void *)address, 0, 2);
}

/* Loads from 1 to REG_LANES elements of a dtype that is summed in float32. The rest are zero. */
C10I_INLINE reg_f32 c10i_load_widened(const void *data, c10l_dtype dtype, int64_t index,
                                      int64_t count) {
    if (dtype == C10L_FLOAT32) {
        const float *from = (const float *)data + index;
        return count == REG_LANES ? reg_load(from) : reg_load_first(from, (int)count);
    }
    const uint16_t *from = (const uint16_t *)data + index;
    uint16_t padded[REG_LANES];
    if (count < REG_LANES) {
#pragma GCC unroll 1
        for (int i = 0; i < REG_LANES; i++)
            padded[i] = i < count ? from[i] : 0;
        from = padded;
    }
    return dtype == C10L_FLOAT16 ? reg_load_float16(from) : reg_from_bits(reg_load_u16(from) << 16);
}

/* Loads from 1 to VEC_LANES elements of a dtype that is summed in float32. The rest are zero. */
C10I_INLINE vec_f32 c10i_load_widened_vec(const void *data, c10l_dtype dtype, int64_t index,
                                          int64_t count) {
    vec_f32 result = vec_zero();
    VEC_FOR_PARTS (i) {
        const int64_t done = (int64_t)i * REG_LANES;
        if (done < count)
            result.part[i] =
                c10i_load_widened(data, dtype, index + done, c10i_min(count - done, REG_LANES));
    }
    return result;
}

/* sums = start + alpha * terms, in the first `count` lanes, from 1 to REG_LANES. */
C10I_INLINE void c10i_add_scaled(float *sums, const float *start, float alpha, reg_f32 terms,
                                 int64_t count) {
    const reg_f32 result =
        reg_fma(reg_splat(alpha), terms, c10i_load_widened(start, C10L_FLOAT32, 0, count));
    if (count == REG_LANES)
        reg_store(sums, result);
    else
        reg_store_first(sums, result, (int)count);
}

/* sums = start + alpha * a * b, for at most TILE_ROWS by TILE_COLUMNS sums. With no
 * `b_offsets`, it may be WIDE_ROWS by WIDE_COLUMNS. */
typedef struct c10i_tile {
    int64_t rows;
    int64_t depth;
    int64_t columns;
    c10i_float_rows a;
    const int64_t *a_offsets; /* if set, where each row of a starts, in place of its stride */
    bool has_a_panel;         /* a is transposed: its stride is that of a step of depth */
    c10i_float_rows b;        /* read in whole registers, but see c10i_reads_in_place */
    const int64_t *b_offsets; /* if set, where each row of b starts, in place of its stride */
    float alpha;
    c10i_float_rows start;
    float *sums;
    int64_t sums_stride;
    uintptr_t ahead; /* each step of depth prefetches this, and moves it by `ahead_step` */
    uintptr_t ahead_step;
} c10i_tile;

/* Whether a part of a register loads as fast as all of it. */
enum { HAS_MASKED_LOADS = REG_LANES >= 8 };

/* Whether a tile of so many columns, with no `b_offsets`, reads nothing beyond them. */
static inline bool c10i_reads_in_place(int64_t columns) {
    return HAS_MASKED_LOADS || columns % REG_LANES == 0;
}

/* The micro-kernel, for a tile of any size. */
#define c10i_multiply_tile C10I_FOR_THIS_ISA(c10i_multiply_tile)
void c10i_multiply_tile(const c10i_tile *tile);

/* The micro-kernel for a tile of the full size, whose b, and any transposed a, are panels. */
#define c10i_multiply_whole_tile C10I_FOR_THIS_ISA(c10i_multiply_whole_tile)
void c10i_multiply_whole_tile(const c10i_tile *tile);

/* Packs b as panels of `depth` rows by TILE_COLUMNS floats, one after the other. With a depth of 2
 * and 4 columns in a tile, the places of its elements would be
 *
 *     0  1  2  3 |  8  9 10 11
 *     4  5  6  7 | 12 13 14 15 */
#define c10i_pack_panels C10I_FOR_THIS_ISA(c10i_pack_panels)
void c10i_pack_panels(float *panels, c10i_matrix b, int64_t depth, int64_t columns);

/* Packs a transposed a: one of floats, with a row stride of 1. Each tile gets `depth` groups of
 * A_PANEL_WIDTH floats, and a group is one column of the tile's rows. */
#define c10i_pack_a_panels C10I_FOR_THIS_ISA(c10i_pack_a_panels)
void c10i_pack_a_panels(float *panels, c10i_matrix a, int64_t rows, int64_t depth);
