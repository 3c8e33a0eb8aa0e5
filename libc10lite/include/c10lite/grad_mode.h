/* The calling thread's autograd flags. A new thread starts with inference mode and view replay off,
 * and the others on. */
#ifndef C10LITE_GRAD_MODE_H
#define C10LITE_GRAD_MODE_H

#include <c10lite/guard.h>

C10L_API bool c10l_is_grad_enabled(void);
C10L_API void c10l_set_grad_enabled(bool enabled);
C10L_API c10l_guard c10l_grad_mode_begin(bool enabled);
C10L_API c10l_guard c10l_no_grad_begin(void);
C10L_API c10l_guard c10l_enable_grad_begin(void);

/* Switches grad mode, forward grad, multithreading and both key sets together. Tensors made in
 * inference mode keep no version counter, and cannot be written to outside it. */
C10L_API c10l_guard c10l_inference_mode_begin(bool enabled);
C10L_API bool c10l_is_inference_mode_enabled(void);

C10L_API bool c10l_is_forward_grad_enabled(void);
C10L_API void c10l_set_forward_grad_enabled(bool enabled);
C10L_API c10l_guard c10l_forward_grad_begin(bool enabled);

/* Whether backward may use other threads than its caller's. */
C10L_API bool c10l_is_multithreading_enabled(void);
C10L_API void c10l_set_multithreading_enabled(bool enabled);
C10L_API c10l_guard c10l_multithreading_begin(bool enabled);

/* A write to a tensor outdates the histories of its views, which are then made anew from their
 * strides. A view that was recorded with this flag on gets the nodes of its own ops again. */
C10L_API bool c10l_is_view_replay_enabled(void);
C10L_API void c10l_set_view_replay_enabled(bool enabled);
C10L_API c10l_guard c10l_view_replay_begin(bool enabled);

/* Whether backward copies a first gradient whose strides are not its tensor's, or keeps it. */
C10L_API bool c10l_is_grad_layout_policy_enabled(void);
C10L_API void c10l_set_grad_layout_policy_enabled(bool enabled);
C10L_API c10l_guard c10l_grad_layout_policy_begin(bool enabled);

#endif
