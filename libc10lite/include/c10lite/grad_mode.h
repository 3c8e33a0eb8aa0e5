/* The calling thread's autograd flags. A new thread starts with grad, forward grad and
 * multithreading on and inference mode off. */
#ifndef C10LITE_GRAD_MODE_H
#define C10LITE_GRAD_MODE_H

#include <c10lite/guard.h>

C10L_API bool c10l_is_grad_enabled(void);
C10L_API void c10l_set_grad_enabled(bool enabled);
C10L_API c10l_guard c10l_grad_mode_begin(bool enabled);
C10L_API c10l_guard c10l_no_grad_begin(void);
C10L_API c10l_guard c10l_enable_grad_begin(void);

/* Switches all four flags and both key sets together. Tensors made in inference mode keep no
 * version counter, and cannot be written to outside it. */
C10L_API c10l_guard c10l_inference_mode_begin(bool enabled);
C10L_API bool c10l_is_inference_mode_enabled(void);

C10L_API bool c10l_is_forward_grad_enabled(void);
C10L_API void c10l_set_forward_grad_enabled(bool enabled);
C10L_API c10l_guard c10l_forward_grad_begin(bool enabled);

/* Whether backward may use other threads than its caller's. */
C10L_API bool c10l_is_multithreading_enabled(void);
C10L_API void c10l_set_multithreading_enabled(bool enabled);
C10L_API c10l_guard c10l_multithreading_begin(bool enabled);

#endif
