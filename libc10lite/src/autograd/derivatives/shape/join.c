/* The gradient of cat. It is in C since it needs a running sum over what may be thousands of
 * inputs. */
#include "derivatives.h"

c10l_status c10i_cat_gradients(c10l_tensor **gradients, c10l_tensor *grad, c10l_tensors tensors,
                               int64_t dim) {
    for (int64_t i = 0, start = 0; i < tensors.count; i++) {
        const c10l_tensor *part = tensors.items[i];
        /* A tensor of shape [0] joins any others. */
        if (part->ndim == 1 && part->numel == 0) {
            gradients[i] = c10l_defer(c10l_new_zeros(grad, part->sizes, 1));
        } else {
            const int64_t length = c10l_size(part, dim);
            gradients[i] = c10l_defer(c10l_narrow(grad, dim, start, length));
            start += length;
        }
        C10I_TRY(c10i_status_of(gradients[i]));
    }
    return C10L_OK;
}
