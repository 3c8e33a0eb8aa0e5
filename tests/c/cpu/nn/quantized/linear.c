/* Quantized weights on each instruction set, with and without its dot products. */
#include "cpu/driver/choose_isa.h"
#include "support/test.h"

#include <string.h>

typedef struct operands {
    c10l_tensor *input, *weight, *blocks, *bias;
    int64_t width, bits;
    bool uses_dot_products;
} operands;

static c10l_tensor *quantize(void *context) {
    const operands *self = context;
    return c10l_quantize_weight(self->weight, self->bits);
}

static c10l_tensor *dequantize(void *context) {
    const operands *self = context;
    return c10l_dequantize_weight(self->blocks, self->width, c10l_size(self->input, 1));
}

static c10l_tensor *multiply(void *context) {
    const operands *self = context;
    c10i_cpu_use_dot_products(self->uses_dot_products && c10i_cpu_uses_dot_products());
    return c10l_quantized_linear_with(self->input, self->blocks, self->width, self->bias);
}

static operands make_operands(int64_t rows, int64_t width, int64_t depth, int64_t bits) {
    operands self = {
        .input = random_tensor(C10L_FLOAT32, INTS(rows, depth)),
        .weight = random_tensor(C10L_FLOAT32, INTS(width, depth)),
        .bias = random_tensor(C10L_FLOAT32, INTS(width)),
        .width = width,
        .bits = bits,
    };
    self.blocks = CHECK_SAME_BITS_EVERYWHERE(quantize, &self);
    return self;
}

static void check_all_kernels(operands *self) {
    self->uses_dot_products = false;
    CHECK_SAME_BITS_EVERYWHERE(multiply, self);
    self->uses_dot_products = true;
    CHECK_SAME_BITS_EVERYWHERE(multiply, self);
}

TEST(quantized_products_have_the_same_bits_everywhere) {
    static const int64_t shapes[][3] = {
        {1, 530, 300}, {15, 47, 65}, {139, 130, 96}, {262, 200, 70}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        for (int64_t bits = 4; bits <= 8; bits += 4) {
            operands self = make_operands(shapes[i][0], shapes[i][1], shapes[i][2], bits);
            CHECK_SAME_BITS_EVERYWHERE(dequantize, &self);
            check_all_kernels(&self);
        }
    }
}

/* Sums of 16 bits are nearest to saturating on these. A lone first value rotates to equal ones. */
TEST(the_largest_codes_are_summed_exactly) {
    static const uint8_t codes[] = {0x00, 0xFF};
    for (int64_t bits = 4; bits <= 8; bits += 4) {
        for (int i = 0; i < 2 * COUNT_OF(codes); i++) {
            operands self = make_operands(11, 16, 64, bits);
            uint8_t *bytes = c10l_data(self.blocks);
            memset(bytes, codes[i / 2], (size_t)(128 * bits));
            float *values = c10l_data(self.input);
            for (int at = 0; at < 11 * 64; at++)
                values[at] = at % 64 != 0 ? 0.0F : i % 2 ? 1.0F : -1.0F;
            check_all_kernels(&self);
        }
    }
}

TEST(quantized_ops_survive_allocation_failures) {
    operands self = make_operands(130, 70, 40, 4);
    self.input = MADE(c10l_to(self.input, C10L_BFLOAT16));
    CHECK_SURVIVES_ALLOCATION_FAILURES(quantize, &self);
    CHECK_SURVIVES_ALLOCATION_FAILURES(dequantize, &self);
    CHECK_SURVIVES_ALLOCATION_FAILURES(multiply, &self);
    c10i_cpu_select(c10i_isa_choose());
}
