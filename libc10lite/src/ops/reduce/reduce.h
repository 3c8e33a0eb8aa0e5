/* The rules that the shape functions of reductions share. */
#pragma once

#include "ops/core/planner.h"

/* Sets the plan's `reduced_dims`. No list, or an empty one, means every dimension. */
c10l_status c10i_choose_reduced_dims(c10i_planner *planner, const c10l_tensor *self,
                                     c10l_ints dims);

/* Declares the next output, with the shape of `self` less the plan's `reduced_dims`. */
c10l_status c10i_declare_reduced(c10i_planner *planner, const c10l_tensor *self, bool keepdim,
                                 c10l_dtype dtype);
