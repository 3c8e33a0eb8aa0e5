/* Complex convolutions and their gradients, each as four real ones. */
#pragma once

#include <c10lite/plan.h>

typedef struct c10i_factors {
    c10l_tensor *first;
    c10l_tensor *second;
    c10l_tensor *bias; /* added to their product, or C10L_NONE */
} c10i_factors;

/* Fills the plan's output with a product that is linear in each of two real factors. */
typedef c10l_status c10i_real_product(const c10l_plan *plan, const c10i_factors *factors,
                                      const void *context);

/* The same product of complex factors. */
c10l_status c10i_multiply_by_parts(const c10l_plan *plan, const c10i_factors *factors,
                                   c10i_real_product *multiply, const void *context);
