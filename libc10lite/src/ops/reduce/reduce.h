/* The rules that the shape functions of reductions share. Each leaves the plan's `reduced_dims`,
 * and in `dtype` what the elements are converted to before they are reduced. */
#pragma once

#include "ops/core/planner.h"

/* Sets the plan's `reduced_dims`. No list, or an empty one, means every dimension. */
c10l_status c10i_choose_reduced_dims(c10i_planner *planner, const c10l_tensor *self,
                                     c10l_ints dims);

/* Declares the next output, with the shape of `self` less the plan's `reduced_dims`. */
c10l_status c10i_declare_reduced(c10i_planner *planner, const c10l_tensor *self, bool keepdim,
                                 c10l_dtype dtype);

/* For a reduction that has no value for no elements. `kind` is that of the error. */
c10l_status c10i_require_elements(const c10i_planner *planner, const c10l_tensor *self,
                                  c10l_status kind);

/* For an op that gives values and indices: refuses one `out` tensor for both. */
c10l_status c10i_require_two_targets(const c10i_planner *planner);

/* Both must have dimensions, and the same sizes in all but the last. The names are for the error.
 */
c10l_status c10i_require_same_rows(const char *name, const c10l_tensor *rows,
                                   const char *other_name, const c10l_tensor *other);

/* `what` names the dtype in the error. */
c10l_status c10i_require_floating(const char *what, c10l_dtype dtype);

/* What a sum or a product gives: `dtype`, else that of `out`, else int64 for any integers. */
c10l_dtype c10i_dtype_of_total(const c10i_planner *planner, const c10l_tensor *self,
                               c10l_dtype dtype);

/* Chooses the reduced dimensions and declares one output, to whose dtype the elements are
 * converted. */
c10l_status c10i_declare_any_total(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                   bool keepdim, c10l_dtype dtype);

/* c10i_declare_any_total for an op that takes no complex numbers. */
c10l_status c10i_declare_total(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                               bool keepdim, c10l_dtype dtype);
