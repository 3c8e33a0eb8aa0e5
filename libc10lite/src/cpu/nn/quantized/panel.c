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

enum {
    TILE_PARTS = TILE_GROUPS * VEC_PARTS,

    /* How far ahead a lone row asks for weights: about memory's latency times its bandwidth. */
    STREAM_AHEAD = 3 << 10,
};

typedef struct tile {
    const c10i_input_span *inputs;
    int64_t span_count;
    const uint8_t *groups[TILE_GROUPS];
    float *results;
    uintptr_t upcoming; /* weights to prefetch; they may lie past the end of the matrix */
    int64_t upcoming_bytes_per_span;
} tile;

C10I_INLINE reg_u32 load_codes(const uint8_t *line, int part) {
    reg_u32 codes;
    memcpy(&codes, line + (size_t)(part % VEC_PARTS) * sizeof codes, sizeof codes);
    return codes;
}

C10I_INLINE reg_u32 splat_word(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return reg_to_bits(reg_splat(0)) + word;
}

/* The sums of one span. Those of 4 bits still lack the term of their zero. */
C10I_INLINE void sum_span(reg_u32 sums[][TILE_PARTS], const tile *self, int64_t span, int bits,
                          int rows, int parts) {
    const c10i_input_span *inputs = self->inputs + span * C10I_BAND_ROWS;
    const int32_t nothing = 0;
    VEC_UNROLL
    for (int row = 0; row < rows; row++) {
        VEC_UNROLL
        for (int part = 0; part < parts; part++)
            sums[row][part] =
                splat_word(bits == 4 || DOT_CENTERS ? &nothing : &inputs[row].centering);
    }
    _Pragma("GCC unroll 1") for (int64_t line = 0; line < c10i_span_lines(bits); line++) {
        const int64_t offset = c10i_codes_offset(bits, span) + line * C10I_LINE_BYTES;
        VEC_UNROLL
        for (int shift = 0; shift < 8; shift += bits) {
            reg_u32 weights[TILE_PARTS];
            VEC_UNROLL
            for (int part = 0; part < parts; part++) {
                const reg_u32 codes = load_codes(self->groups[part / VEC_PARTS] + offset, part);
                weights[part] = bits == 8 ? codes : codes >> shift & 0x0F0F0F0FU;
            }
            VEC_UNROLL
            for (int row = 0; row < rows; row++) {
                const reg_u32 input = splat_word(inputs[row].codes + line * (32 / bits) + shift);
                VEC_UNROLL
                for (int part = 0; part < parts; part++)
                    sums[row][part] = bits == 8
                                          ? dot_bytes(sums[row][part], weights[part], input)
                                          : dot_nibbles(sums[row][part], weights[part], input);
            }
        }
    }
}

C10I_INLINE void add_scaled(reg_f32 totals[][TILE_PARTS], reg_u32 sums[][TILE_PARTS],
                            const tile *self, int64_t span, int bits, int rows, int parts) {
    const c10i_input_span *inputs = self->inputs + span * C10I_BAND_ROWS;
    reg_f32 scales[TILE_PARTS], zeros[TILE_PARTS];
    VEC_UNROLL
    for (int part = 0; part < parts; part++) {
        const uint8_t *first = self->groups[part / VEC_PARTS] + c10i_scales_offset(bits, span);
        const reg_u32 words = reg_load_u16((const uint16_t *)first + part % VEC_PARTS * REG_LANES);
        const reg_u32 zero = words & (bits == 4 ? (uint32_t)C10I_NIBBLE_MASK : 0U);
        scales[part] = reg_from_bits((words - zero) << 16);
        zeros[part] =
            reg_fma(dot_to_float(zero), reg_splat(C10I_ZERO_STEP), reg_splat(C10I_LEAST_ZERO));
    }
    VEC_UNROLL
    for (int row = 0; row < rows; row++) {
        VEC_UNROLL
        for (int part = 0; part < parts; part++) {
            const reg_f32 exact = bits == 8
                                      ? dot_to_float(sums[row][part])
                                      : reg_fma(zeros[part], reg_splat(inputs[row].minus_sum),
                                                dot_to_float(dot_nibble_sums(sums[row][part])));
            totals[row][part] =
                reg_fma(exact * scales[part], reg_splat(inputs[row].scale), totals[row][part]);
        }
    }
}

/* A lone row takes one group, so that it reads the weights as a single stream. */
C10I_INLINE void multiply_tile(const tile *self, int bits, int rows) {
    const int parts = rows == 1 ? VEC_PARTS : TILE_PARTS;
    reg_f32 totals[TILE_ROWS][TILE_PARTS];
    VEC_UNROLL
    for (int i = 0; i < rows * parts; i++)
        totals[i / parts][i % parts] = reg_splat(0);
    uintptr_t upcoming = self->upcoming;
    for (int64_t span = 0; span < self->span_count; span++) {
        const uintptr_t end =
            self->upcoming + (uintptr_t)((span + 1) * self->upcoming_bytes_per_span);
        for (; upcoming < end; upcoming += C10I_CACHE_LINE)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): no pointer may leave its array */
            __builtin_prefetch((const void *)upcoming, 0, 2);
        reg_u32 sums[TILE_ROWS][TILE_PARTS];
        sum_span(sums, self, span, bits, rows, parts);
        add_scaled(totals, sums, self, span, bits, rows, parts);
    }
    VEC_UNROLL
    for (int i = 0; i < rows * parts; i++)
        reg_store(self->results + i / parts * C10I_PANEL_COLUMNS + i % parts * REG_LANES,
                  totals[i / parts][i % parts]);
}

/* Runs the tallest tile that fits two or more rows, and returns its height. */
C10I_INLINE int64_t multiply_rows(const tile *self, int bits, int64_t rows) {
    if (rows >= TILE_ROWS) {
        multiply_tile(self, bits, TILE_ROWS);
        return TILE_ROWS;
    }
    if (TILE_ROWS > 4 && rows >= 4) {
        multiply_tile(self, bits, TILE_ROWS / 2);
        return TILE_ROWS / 2;
    }
    multiply_tile(self, bits, TILE_ROWS > 1 ? 2 : 1);
    return 2;
}

/* The last row of an odd count, or each row where tiles have only one. */
C10I_INLINE void multiply_lone_row(const c10i_panel *panel, int bits, int64_t row) {
    const int64_t bytes_per_span = c10i_block_bytes(bits) / C10I_BLOCK_SPANS;
    for (int64_t group = 0; group < panel->groups; group++) {
        const uint8_t *weights = panel->weights + group * panel->span_count * bytes_per_span;
        const tile self = {
            .inputs = panel->inputs + c10i_input_span_index(row, 0, panel->span_count),
            .span_count = panel->span_count,
            .groups = {weights},
            .results = &panel->results[row][group * C10I_GROUP_ROWS],
            .upcoming = (uintptr_t)weights + STREAM_AHEAD,
            .upcoming_bytes_per_span = panel->rows == 1 ? bytes_per_span : 0,
        };
        multiply_tile(&self, bits, 1);
    }
}

/* The tiles of some groups take turns at prefetching the next groups. */
C10I_INLINE void multiply(const c10i_panel *panel, int bits) {
    const int64_t tiled_rows = TILE_ROWS == 1 ? 0 : panel->rows & ~1;
    for (int64_t group = 0; group < panel->groups && tiled_rows > 0; group += TILE_GROUPS) {
        const int64_t bytes_per_span = c10i_block_bytes(bits) / C10I_BLOCK_SPANS;
        const int64_t group_bytes = panel->span_count * bytes_per_span;
        tile self = {
            .span_count = panel->span_count,
            .upcoming =
                (uintptr_t)panel->weights + (uintptr_t)((group + TILE_GROUPS) * group_bytes),
            .upcoming_bytes_per_span =
                TILE_GROUPS * bytes_per_span / c10i_ceil_div(tiled_rows, TILE_ROWS),
        };
        for (int i = 0; i < TILE_GROUPS; i++)
            self.groups[i] = panel->weights + c10i_min(group + i, panel->groups - 1) * group_bytes;
        for (int64_t row = 0; row < tiled_rows;) {
            self.inputs = panel->inputs + c10i_input_span_index(row, 0, panel->span_count);
            self.results = &panel->results[row][group * C10I_GROUP_ROWS];
            row += multiply_rows(&self, bits, tiled_rows - row);
            self.upcoming += (uintptr_t)(self.upcoming_bytes_per_span * self.span_count);
        }
    }
    for (int64_t row = tiled_rows; row < panel->rows; row++)
        multiply_lone_row(panel, bits, row);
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
