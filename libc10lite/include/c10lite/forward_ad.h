/* Forward-mode differentiation. A dual tensor carries a tangent, and an op on one gives its result
 * the tangent that follows, unless forward grad is off on the thread. Tangents last to the end of
 * the dual level, of which the process has one at a time. */
#ifndef C10LITE_FORWARD_AD_H
#define C10LITE_FORWARD_AD_H

#include <c10lite/tensor.h>

C10L_API c10l_status c10l_enter_dual_level(void);
C10L_API c10l_status c10l_exit_dual_level(void);
C10L_API bool c10l_in_dual_level(void);

/* A view of `primal` that has a tangent of its shape. The tangent is copied only if its dtype or
 * its strides differ, so a write to the view may change it. */
C10L_API c10l_tensor *c10l_make_dual(c10l_tensor *primal, c10l_tensor *tangent);

/* A view that has no tangent. */
C10L_API c10l_tensor *c10l_primal(c10l_tensor *tensor);

/* A new reference to the tangent, or C10L_NONE. */
C10L_API c10l_tensor *c10l_tangent(c10l_tensor *tensor);
C10L_API bool c10l_has_tangent(const c10l_tensor *tensor);

#endif
