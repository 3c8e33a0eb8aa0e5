/* Says which kernels the tests cannot reach on this machine, since a pass tells nothing of those.
 */
#include "support/instruction_sets.h"

#include <stdio.h>

/* Each is NULL where the compiler could not build it. Only the addresses are used. */
void c10i_multiply_panel_by_dot_avx2(void) __attribute__((weak));
void c10i_multiply_panel_by_dot_avx512(void) __attribute__((weak));
void c10i_multiply_panel_by_dot_neon(void) __attribute__((weak));

static const struct {
    const char *name;
    void (*kernel)(void);
} dot_products[C10I_ISA_COUNT] = {
    [C10I_ISA_AVX2] = {"AVX-VNNI", c10i_multiply_panel_by_dot_avx2},
    [C10I_ISA_AVX512] = {"AVX-512 VNNI", c10i_multiply_panel_by_dot_avx512},
    [C10I_ISA_NEON] = {"NEON's dot product", c10i_multiply_panel_by_dot_neon},
};

static void print_sets(const char *heading, bool were_tried) {
    const char *separator = heading;
    for (c10i_isa isa = 0; isa < C10I_ISA_COUNT; isa++) {
        const bool has_set = c10i_isa_is_usable(isa);
        const bool has_dot = has_set && c10i_isa_has_dot_products(isa) && dot_products[isa].kernel;
        if (has_set == were_tried) {
            printf("%s%s", separator, c10i_isa_name(isa));
            separator = ", ";
        }
        if (dot_products[isa].name && has_dot == were_tried) {
            printf("%s%s", separator, dot_products[isa].name);
            separator = ", ";
        }
    }
    puts(".");
}

void print_instruction_sets(void) {
    print_sets("Instruction sets tried: ", true);
    print_sets("NOT tried, since this processor or build lacks them: ", false);
}
