/* Anomaly detection: its settings, where each node was made, and the check for NaN. */
#include "autograd/anomaly.h"

#include "base/lock.h"
#include "device/registry.h"
#include "thread/guard.h"

#include <c10lite/anomaly.h>
#include <c10lite/ops.h>

/* A place must fit in a warning, beside the node's name. */
enum { PLACE_CAPACITY = C10I_MESSAGE_CAPACITY - 200 };

/* Under C10I_LOCK_AUTOGRAD. */
static struct tracer {
    c10l_tracer_fn describe;
    void *context;
} tracer;

c10l_guard c10l_anomaly_detection_begin(bool enabled, bool check_nan) {
    const uint64_t flags =
        (enabled ? C10I_FLAG_ANOMALY : 0) | (check_nan ? 0 : C10I_FLAG_NO_NAN_CHECK);
    return c10i_guard_begin(
        &(c10i_field){C10I_WORD_FLAGS, C10I_FLAG_ANOMALY | C10I_FLAG_NO_NAN_CHECK, flags}, 1);
}

bool c10l_is_anomaly_detection_enabled(void) {
    return c10i_has_flag(c10i_state(), C10I_FLAG_ANOMALY);
}

void c10l_set_anomaly_detection_enabled(bool enabled) {
    c10i_set_field(c10i_flag_field(C10I_FLAG_ANOMALY, enabled));
}

bool c10l_is_anomaly_nan_check_enabled(void) {
    return !c10i_has_flag(c10i_state(), C10I_FLAG_NO_NAN_CHECK);
}

void c10l_set_anomaly_nan_check_enabled(bool enabled) {
    c10i_set_field(c10i_flag_field(C10I_FLAG_NO_NAN_CHECK, !enabled));
}

void c10l_set_anomaly_tracer(c10l_tracer_fn describe, void *context) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    tracer = (struct tracer){describe, context};
    c10i_unlock(C10I_LOCK_AUTOGRAD);
}

c10l_status c10i_note_origin(c10l_node *node) {
    if (!node->apply || !c10l_is_anomaly_detection_enabled())
        return C10L_OK;
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const struct tracer own = tracer;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    if (!own.describe)
        return C10L_OK;
    char place[PLACE_CAPACITY] = "";
    const c10l_status status = own.describe(own.context, place, sizeof place);
    if (status != C10L_OK)
        return c10i_callback_failed(status, "the tracer");
    node->origin = c10i_copy_string(place, strnlen(place, sizeof place));
    return c10i_status_of(node->origin);
}

c10l_status c10i_check_for_nan(c10l_tensor *grad, int32_t input) {
    if (!c10l_is_anomaly_detection_enabled() || !c10l_is_anomaly_nan_check_enabled() ||
        c10i_device_type(grad->device) == C10L_DEVICE_TYPE_META)
        return C10L_OK;
    bool has_nan = false;
    C10I_TRY(c10l_is_nonzero(c10l_defer(c10l_any(c10l_defer(c10l_isnan(grad)))), &has_nan));
    if (has_nan)
        return c10l_fail(C10L_ERROR_RUNTIME, "returned nan values for its input %d", input);
    return C10L_OK;
}

void c10i_warn_of_origin(const c10l_node *node) {
    if (!node->origin)
        return;
    c10i_error_record failure;
    c10i_error_move_out(&failure);
    c10i_warn("backward failed in %s, which was recorded here:\n%s", node->name, node->origin);
    c10i_error_move_in(&failure);
}
