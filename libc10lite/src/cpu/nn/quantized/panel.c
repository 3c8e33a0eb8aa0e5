/* Multiplies a panel by register tiles, straight from the stored blocks. This file is compiled for
 * each instruction set, and again for its dot products. */
#include "cpu/nn/quantized/panel.h"

#include "cpu/nn/quantized/dot.h"

/* The integer sums of the largest tile take half of the registers. */
#if defined(C10L_VEC_PORTABLE)
enum { TILE_ROWS = 1, TILE_GROUPS = 1 };
#elif defined(__AVX512F__)
enum { TILE_ROWS = 8, TILE_GROUPS = 2 };
#else
enum { TILE_ROWS = 4, TILE_GROUPS = 1 };
#endif

enum { TILE_PARTS = TILE_GROUPS * VEC_PARTS };

typedef struct tile {
    const c10i_input_block *inputs;
    int64_t block_count;
    const uint8_t *groups[TILE_GROUPS];
    float *results;
    int64_t bytes_to_prefetch, ahead;
} tile;

C10I_INLINE reg_u32 load_part(const uint8_t *line, int part) {
    reg_u32 codes;
    memcpy(&codes, line + (size_t)(part % VEC_PARTS) * sizeof codes, sizeof codes);
    return codes;
}

C10I_INLINE reg_u32 splat_word(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return reg_to_bits(reg_splat(0)) + word;
}

/* Codes of 8 bits have one span in a block. */
C10I_INLINE int spans_of(int bits) {
    return bits == 8 ? 1 : C10I_NIBBLE_SPANS;
}

/* The sums of one span. Those of 4 bits still lack the term of their zero. */
C10I_INLINE void sum_span(reg_u32 sums[][TILE_PARTS], const tile *self, int64_t block, int64_t span,
                          int bits, int rows, int parts) {
    const c10i_input_block *inputs = self->inputs + block * C10I_BAND_ROWS;
    const int64_t lines = c10i_code_lines(bits) / spans_of(bits);
    const int32_t nothing = 0;
    VEC_UNROLL
    for (int row = 0; row < rows; row++) {
        VEC_UNROLL
        for (int part = 0; part < parts; part++)
            sums[row][part] =
                splat_word(bits == 4 || DOT_CENTERS ? &nothing : &inputs[row].centering);
    }
    _Pragma("GCC unroll 1") for (int64_t line = span * lines; line < (span + 1) * lines; line++) {
        const int64_t offset = block * c10i_block_bytes(bits) + line * C10I_LINE_BYTES;
        VEC_UNROLL
        for (int shift = 0; shift < 8; shift += bits) {
            reg_u32 weights[TILE_PARTS];
            VEC_UNROLL
            for (int part = 0; part < parts; part++) {
                const reg_u32 codes = load_part(self->groups[part / VEC_PARTS] + offset, part);
                weights[part] = bits == 8 ? codes : codes >> shift & 0x0F0F0F0FU;
            }
            VEC_UNROLL
            for (int row = 0; row < rows; row++) {
                const reg_u32 input = splat_word(&inputs[row].words[line * (8 / bits) + shift / 4]);
                VEC_UNROLL
                for (int part = 0; part < parts; part++)
                    sums[row][part] = bits == 8
                                          ? dot_bytes(sums[row][part], weights[part], input)
                                          : dot_nibbles(sums[row][part], weights[part], input);
            }
        }
    }
}

/* What the codes of a span stand for, in a part of the tile. The sums of 8 bits need no zero. */
typedef struct grid {
    reg_f32 scale, zero;
} grid;

C10I_INLINE grid load_grid(const tile *self, int64_t block, int64_t span, int bits, int part) {
    const uint8_t *scales = self->groups[part / VEC_PARTS] + block * c10i_block_bytes(bits) +
                            c10i_scales_offset(bits, span);
    if (bits == 8)
        return (grid){reg_from_bits(load_part(scales, part))};
    const reg_u32 words = reg_load_u16((const uint16_t *)scales + part % VEC_PARTS * REG_LANES);
    const reg_u32 zero = words & (uint32_t)C10I_NIBBLE_MASK;
    return (grid){
        reg_from_bits((words - zero) << 16),
        reg_fma(dot_to_float(zero), reg_splat(C10I_ZERO_STEP), reg_splat(C10I_LEAST_ZERO))};
}

/* The totals stay in memory, which leaves the registers to the integer sums. */
C10I_INLINE float *total_at(const tile *self, int64_t row, int64_t part) {
    return self->results + row * C10I_PANEL_COLUMNS + part * REG_LANES;
}

C10I_INLINE void add_scaled(reg_u32 sums[][TILE_PARTS], const tile *self, int64_t block,
                            int64_t span, int bits, int rows, int parts) {
    const c10i_input_block *inputs = self->inputs + block * C10I_BAND_ROWS;
    __asm__("" ::: "memory"); /* or gcc keeps the totals in registers, and spills the sums */
    grid grids[TILE_PARTS];
    VEC_UNROLL
    for (int part = 0; part < parts; part++)
        grids[part] = load_grid(self, block, span, bits, part);
    VEC_UNROLL
    for (int row = 0; row < rows; row++) {
        const reg_f32 scale = reg_splat(inputs[row].scale),
                      minus_sum = reg_splat(inputs[row].minus_sums[span]);
        VEC_UNROLL
        for (int part = 0; part < parts; part++) {
            reg_f32 term =
                dot_to_float(bits == 8 ? sums[row][part] : dot_nibble_sums(sums[row][part]));
            if (bits == 4)
                term = reg_fma(grids[part].zero, minus_sum, term);
            float *total = total_at(self, row, part);
            reg_store(total, reg_fma(term * grids[part].scale, scale, reg_load(total)));
        }
    }
}

/* A lone row takes one group, so that it reads the weights as a single stream. */
C10I_INLINE void multiply_tile(const tile *self, int bits, int rows) {
    const int parts = rows == 1 ? VEC_PARTS : TILE_PARTS;
    VEC_UNROLL
    for (int i = 0; i < rows * parts; i++)
        reg_store(total_at(self, i / parts, i % parts), reg_splat(0));
    for (int64_t block = 0; block < self->block_count; block++) {
        const uintptr_t ahead = (uintptr_t)(self->ahead + block * self->bytes_to_prefetch);
        VEC_UNROLL
        for (int i = 0; i < parts / VEC_PARTS; i++)
            c10i_prefetch_bytes((uintptr_t)self->groups[i] + ahead, self->bytes_to_prefetch);
        _Pragma("GCC unroll 1") for (int64_t span = 0; span < spans_of(bits); span++) {
            reg_u32 sums[TILE_ROWS][TILE_PARTS];
            sum_span(sums, self, block, span, bits, rows, parts);
            add_scaled(sums, self, block, span, bits, rows, parts);
        }
    }
}

/* Inlined among the other tiles, the tallest get loops in which gcc copies their sums about. */
static __attribute__((noinline)) void multiply_tallest_bytes(const tile *self) {
    const tile copy = *self; /* which the stores cannot change */
    multiply_tile(&copy, 8, TILE_ROWS);
}

static __attribute__((noinline)) void multiply_tallest_nibbles(const tile *self) {
    const tile copy = *self;
    multiply_tile(&copy, 4, TILE_ROWS);
}

/* Runs the tallest tile that fits two or more rows, and returns its height. */
C10I_INLINE int64_t multiply_rows(const tile *self, int bits, int64_t rows) {
    if (rows >= TILE_ROWS) {
        (bits == 8 ? multiply_tallest_bytes : multiply_tallest_nibbles)(self);
        return TILE_ROWS;
    }
    if (TILE_ROWS > 4 && rows >= 4) {
        multiply_tile(self, bits, TILE_ROWS / 2);
        return TILE_ROWS / 2;
    }
    multiply_tile(self, bits, TILE_ROWS > 1 ? 2 : 1);
    return 2;
}

/* Only the first row's tiles prefetch. */
C10I_INLINE tile tile_at(const c10i_panel *panel, int bits, int64_t row, int64_t group) {
    tile self = {
        .inputs = panel->inputs + row,
        .block_count = panel->block_count,
        .results = &panel->results[row][group * C10I_GROUP_ROWS],
        .bytes_to_prefetch = row == 0 ? panel->bytes_to_prefetch : 0,
        .ahead = panel->ahead,
    };
    for (int i = 0; i < TILE_GROUPS; i++)
        self.groups[i] = panel->weights + c10i_min(group + i, panel->groups - 1) *
                                              panel->block_count * c10i_block_bytes(bits);
    return self;
}

C10I_INLINE void multiply(const c10i_panel *panel, int bits) {
    const int64_t tiled_rows = TILE_ROWS == 1 ? 0 : panel->rows & ~1;
    for (int64_t group = 0; group < panel->groups; group += TILE_GROUPS) {
        for (int64_t row = 0; row < tiled_rows;) {
            const tile self = tile_at(panel, bits, row, group);
            row += multiply_rows(&self, bits, tiled_rows - row);
        }
    }
    for (int64_t row = tiled_rows; row < panel->rows; row++) {
        for (int64_t group = 0; group < panel->groups; group++) {
            const tile self = tile_at(panel, bits, row, group);
            multiply_tile(&self, bits, 1);
        }
    }
}

#ifdef C10I_DOT_PRODUCTS
#define MULTIPLY_PANEL c10i_multiply_panel_by_dot
#else
#define MULTIPLY_PANEL c10i_multiply_panel
#endif

void MULTIPLY_PANEL(const c10i_panel *panel) {
    if (panel->bits == 8)
        multiply(panel, 8);
    else
        multiply(panel, 4);
}
