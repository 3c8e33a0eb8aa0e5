/* The coordinates of a mask's true elements, for the kernels that take masks as indices. */
#pragma once

#include "cpu/driver/isa.h"

/* What mask_coordinates gives, for a kernel that does not know the size. The mask has some
 * dimension, and may be uint8. */
#define c10i_coordinates_of C10I_FOR_THIS_ISA(c10i_coordinates_of)
c10l_tensor *c10i_coordinates_of(c10l_tensor *mask);
