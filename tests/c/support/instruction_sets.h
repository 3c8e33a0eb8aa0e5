/* The report that ends a run of the tests. */
#pragma once

#include "cpu/driver/choose_isa.h"

/* The tests try this set and the better ones. Threads share the work alike on every set, so
 * ThreadSanitizer's build has only the best. */
static inline c10i_isa first_instruction_set(void) {
#ifdef __SANITIZE_THREAD__
    return c10i_isa_choose();
#else
    return C10I_ISA_DEFAULT;
#endif
}

/* Prints a line with the sets and extensions that the tests run here, and a line with the rest. */
void print_instruction_sets(void);
