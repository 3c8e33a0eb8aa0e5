/* The report that ends a run of the tests. */
#pragma once

#include "cpu/driver/choose_isa.h"

/* The tests try this set and the better ones. A build for one set has no portable kernels. */
static inline c10i_isa first_instruction_set(void) {
    return c10i_isa_is_usable(C10I_ISA_DEFAULT) ? C10I_ISA_DEFAULT : c10i_isa_choose();
}

/* Prints a line with the sets and extensions that the tests run here, and a line with the rest. */
void print_instruction_sets(void);
