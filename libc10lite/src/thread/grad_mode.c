/* The thread's autograd flags and inference mode, each with its getter, setter and guard. */
#include "thread/guard.h"

#include <c10lite/grad_mode.h>

/* Flags that start as on are stored negated, so that zero is the default. */
static c10i_field negated_flag(uint64_t flag, bool enabled) {
    return c10i_flag_field(flag, !enabled);
}

static c10l_guard negated_flag_begin(uint64_t flag, bool enabled) {
    const c10i_field field = negated_flag(flag, enabled);
    return c10i_guard_begin(&field, 1);
}

bool c10l_is_grad_enabled(void) {
    return !c10i_has_flag(c10i_state(), C10I_FLAG_NO_GRAD);
}

void c10l_set_grad_enabled(bool enabled) {
    c10i_set_field(negated_flag(C10I_FLAG_NO_GRAD, enabled));
}

c10l_guard c10l_grad_mode_begin(bool enabled) {
    return negated_flag_begin(C10I_FLAG_NO_GRAD, enabled);
}

c10l_guard c10l_no_grad_begin(void) {
    return c10l_grad_mode_begin(false);
}

c10l_guard c10l_enable_grad_begin(void) {
    return c10l_grad_mode_begin(true);
}

c10l_guard c10l_inference_mode_begin(bool enabled) {
    const uint64_t flags = C10I_FLAG_NO_GRAD | C10I_FLAG_INFERENCE | C10I_FLAG_NO_FORWARD_GRAD |
                           C10I_FLAG_NO_MULTITHREADING;
    /* Each of these bits is 0 by default and 1 in inference mode. */
    const uint64_t value = enabled ? UINT64_MAX : 0;
    const c10i_field fields[] = {
        {C10I_WORD_FLAGS, flags, value},
        {C10I_WORD_INCLUDED, C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW), value},
        {C10I_WORD_EXCLUDED, C10L_KEY_BIT(C10L_KEY_AUTOGRAD), value},
    };
    return c10i_guard_begin(fields, C10I_COUNT_OF(fields));
}

bool c10l_is_inference_mode_enabled(void) {
    return c10i_has_flag(c10i_state(), C10I_FLAG_INFERENCE);
}

bool c10l_is_forward_grad_enabled(void) {
    return !c10i_has_flag(c10i_state(), C10I_FLAG_NO_FORWARD_GRAD);
}

void c10l_set_forward_grad_enabled(bool enabled) {
    c10i_set_field(negated_flag(C10I_FLAG_NO_FORWARD_GRAD, enabled));
}

c10l_guard c10l_forward_grad_begin(bool enabled) {
    return negated_flag_begin(C10I_FLAG_NO_FORWARD_GRAD, enabled);
}

bool c10l_is_multithreading_enabled(void) {
    return !c10i_has_flag(c10i_state(), C10I_FLAG_NO_MULTITHREADING);
}

void c10l_set_multithreading_enabled(bool enabled) {
    c10i_set_field(negated_flag(C10I_FLAG_NO_MULTITHREADING, enabled));
}

c10l_guard c10l_multithreading_begin(bool enabled) {
    return negated_flag_begin(C10I_FLAG_NO_MULTITHREADING, enabled);
}

bool c10l_is_view_replay_enabled(void) {
    return c10i_has_flag(c10i_state(), C10I_FLAG_VIEW_REPLAY);
}

void c10l_set_view_replay_enabled(bool enabled) {
    c10i_set_field(c10i_flag_field(C10I_FLAG_VIEW_REPLAY, enabled));
}

c10l_guard c10l_view_replay_begin(bool enabled) {
    const c10i_field field = c10i_flag_field(C10I_FLAG_VIEW_REPLAY, enabled);
    return c10i_guard_begin(&field, 1);
}

bool c10l_is_grad_layout_policy_enabled(void) {
    return !c10i_has_flag(c10i_state(), C10I_FLAG_NO_GRAD_LAYOUT_POLICY);
}

void c10l_set_grad_layout_policy_enabled(bool enabled) {
    c10i_set_field(negated_flag(C10I_FLAG_NO_GRAD_LAYOUT_POLICY, enabled));
}

c10l_guard c10l_grad_layout_policy_begin(bool enabled) {
    return negated_flag_begin(C10I_FLAG_NO_GRAD_LAYOUT_POLICY, enabled);
}
