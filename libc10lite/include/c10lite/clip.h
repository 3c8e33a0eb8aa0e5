/* Clipping gradients, in place. Nothing here is recorded for backward, and all tensors are
 * borrowed. A parameter that has no gradient is passed over. */
#ifndef C10LITE_CLIP_H
#define C10LITE_CLIP_H

#include <c10lite/tensor.h>

/* The norm of the tensors as one vector, on the device of the first, or 0 if there is none.
 * `norm_type` is any real number or an infinity. Half types are summed in float32, and give a
 * float32 norm. With `error_if_nonfinite`, a norm that is infinite or NaN is an error. */
C10L_API c10l_tensor *c10l_total_norm(c10l_tensor *const *tensors, int64_t count, double norm_type,
                                      bool error_if_nonfinite);

/* Multiplies the gradients by max_norm / (total_norm + 1e-6), unless that is 1 or more.
 * `total_norm` has one element, which this waits for. */
C10L_API c10l_status c10l_clip_grads_with_norm_(c10l_tensor *const *parameters, int64_t count,
                                                double max_norm, c10l_tensor *total_norm);

/* Both of those, for the parameters' gradients. It returns the norm that they had. */
C10L_API c10l_tensor *c10l_clip_grad_norm_(c10l_tensor *const *parameters, int64_t count,
                                           double max_norm, double norm_type,
                                           bool error_if_nonfinite);

/* Clamps each element of the gradients to the range from -clip_value to clip_value. */
C10L_API c10l_status c10l_clip_grad_value_(c10l_tensor *const *parameters, int64_t count,
                                           double clip_value);

#endif
