/* The inner step of a quantized product: some rows of the input by a few groups of the weight.
 *
 * Each result is a chain over the spans, in order, of (exact sum * the weight's scale) * the
 * input's scale + what came before. So its bits depend on no tile, thread or instruction set. */
#pragma once

#include "cpu/driver/isa.h"
#include "ops/nn/quantized/blocks.h"

/* One span of one row of the input, in 8 bits. */
typedef struct c10i_input_span {
    int8_t codes[C10I_SPAN_DEPTH];
    float scale;       /* NaN if a value was not finite */
    float minus_sum;   /* of the codes, which the zero of 4 bits multiplies */
    int32_t centering; /* that times the zero of 8 bits */
} c10i_input_span;

enum {
    C10I_BAND_ROWS = 8,     /* the rows of the input whose spans are interleaved */
    C10I_TILE_COLUMNS = 32, /* of the results, in the widest tile of any set */
    C10I_PANEL_COLUMNS = 2 * C10I_TILE_COLUMNS,
};

static inline int64_t c10i_input_span_index(int64_t row, int64_t span, int64_t span_count) {
    return (row / C10I_BAND_ROWS * span_count + span) * C10I_BAND_ROWS + row % C10I_BAND_ROWS;
}

typedef struct c10i_rounded_input {
    const float *values; /* contiguous */
    c10i_input_span *spans;
    int64_t depth, span_count;
} c10i_rounded_input;

/* A c10i_part_fn that fills the spans of some rows of a c10i_rounded_input. */
#define c10i_round_input C10I_FOR_THIS_ISA(c10i_round_input)
void c10i_round_input(const void *context, int64_t part, int64_t begin, int64_t end);

typedef struct c10i_panel {
    const c10i_input_span *inputs; /* from the start of a band */
    int64_t rows;
    int64_t span_count;
    const uint8_t *weights;
    int64_t groups; /* at most those of C10I_PANEL_COLUMNS */
    int bits;
    float (*results)[C10I_PANEL_COLUMNS]; /* the columns past the last group may be written too */
} c10i_panel;

typedef void c10i_panel_kernel(const c10i_panel *panel);

#define c10i_multiply_panel C10I_FOR_THIS_ISA(c10i_multiply_panel)
c10i_panel_kernel c10i_multiply_panel;

/* The same with the set's instructions for dot products. NULL if the build has none. */
#define c10i_multiply_panel_by_dot C10I_FOR_THIS_ISA(c10i_multiply_panel_by_dot)
c10i_panel_kernel c10i_multiply_panel_by_dot __attribute__((weak));
