/* Saving a tensor for backward, and checking its version when it is restored. */
#include "autograd/saved.h"

#include "autograd/history.h"
#include "autograd/tangent.h"
#include "device/stream.h"
#include "ops/shape/copy.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/device_memory.h>
#include <c10lite/guard.h>
#include <inttypes.h>

/* Relaxed: the counter orders no data. */
static int64_t version_of(const c10l_tensor *tensor) {
    return atomic_load_explicit(&tensor->storage->version, memory_order_relaxed);
}

/* An alias that keeps the tangent, for a backward within a dual level. */
static c10l_tensor *alias_of(const c10l_tensor *tensor) {
    c10l_tensor *alias = c10i_tensor_alias(tensor);
    if (alias)
        c10i_share_tangent(alias, tensor);
    return alias;
}

c10l_status c10i_save(c10i_saved *saved, c10l_tensor *tensor) {
    if (tensor == C10L_NONE || tensor->is_number) {
        *saved = (c10i_saved){.alias = c10l_retain(tensor), .version = -1};
        return C10L_OK;
    }
    if (c10i_is_inference(tensor))
        return c10l_fail(C10L_ERROR_RUNTIME, "an inference tensor cannot be saved for backward; "
                                             "clone() it to get a normal tensor");
    *saved = (c10i_saved){.alias = alias_of(tensor), .version = version_of(tensor)};
    return c10i_status_of(saved->alias);
}

void c10i_saved_accept_write(c10i_saved *saved) {
    if (c10i_is_object(saved->alias) && saved->version >= 0)
        saved->version = version_of(saved->alias);
}

/* A deferred alias, without the history that the hook's tensor may have. */
static c10l_tensor *unpacked(const c10i_saved *saved) {
    const c10l_tensor *given = c10i_unpack(saved->packed);
    return given ? c10l_defer(alias_of(given)) : NULL;
}

c10l_tensor *c10i_restore(const c10i_saved *saved, c10i_edge edge, const char *name) {
    const bool is_packed = saved->version == C10I_PACKED;
    c10l_tensor *alias = is_packed ? unpacked(saved) : saved->alias;
    if (!alias || (saved->version < 0 && !is_packed))
        return alias;
    C10I_USE(alias); /* a mode may have kept it from an earlier backward */
    if (!is_packed && version_of(alias) != saved->version)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "a tensor that the gradient needs has been modified by an inplace "
                              "operation: '%s' (%s %s) was saved at version %" PRId64
                              " and is now at version %" PRId64,
                              name, c10l_dtype_name(alias->dtype), c10i_format_shape(alias).chars,
                              saved->version, version_of(alias));
    /* The node lets go of it once its work is queued, on a stream that may not be the tensor's. */
    if (c10i_is_accelerator(c10i_device_type(alias->device)) &&
        c10l_record_stream(alias, c10i_stream_on(alias->device)) != C10L_OK)
        return NULL;
    if (!edge.node)
        return alias;
    c10l_tensor *restored = c10l_defer(alias_of(alias));
    return restored && c10i_set_history(restored, edge) == C10L_OK ? restored : NULL;
}

c10l_tensor *c10i_private_alias(c10l_tensor *tensor) {
    if (!c10i_is_object(tensor) || tensor->is_number)
        return c10l_retain(tensor);
    C10I_USE(tensor);
    c10i_edge edge;
    if (c10i_edge_of(tensor, &edge) != C10L_OK)
        return NULL;
    c10l_tensor *alias = alias_of(tensor);
    if (alias && edge.node)
        alias = c10i_keep_if_ok(alias, c10i_set_history(alias, edge));
    c10l_release(edge.node);
    return alias;
}
