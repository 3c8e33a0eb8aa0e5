/* The report that ends a run of the tests. */
#pragma once

/* Prints a line with the sets and extensions that the tests run here, and a line with the rest. */
void print_instruction_sets(void);
