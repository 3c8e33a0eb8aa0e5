/* Where tangents are kept. The tangent of a tensor has that tensor's strides, so that of a view is
 * the same view of it, and a write through the view changes both alike. */
#pragma once

#include "autograd/graph.h"

#include <c10lite/forward_ad.h>

/* Whether ops on this thread are to look for tangents. */
bool c10i_tangents_flow(void);

/* Has a new alias see whatever tangent `tensor` has or will be given. */
void c10i_share_tangent(c10l_tensor *alias, const c10l_tensor *tensor);

/* Gives a new tensor a place of its own for a tangent, which is empty. */
c10l_status c10i_expect_tangent(c10l_tensor *tensor);

/* Sets or overwrites the tangent; C10L_NONE stands for zeros. Needs an open scope, with forward
 * grad off. With `may_keep`, the first tangent of a tensor may be `tangent` itself. */
c10l_status c10i_store_tangent(c10l_tensor *tensor, c10l_tensor *tangent, bool may_keep);
