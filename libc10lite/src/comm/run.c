/* The way between a request's tensors and contiguous memory, on the host or on their device. */
#include "comm/run.h"

#include "base/error.h"
#include "device/registry.h"
#include "ops/shape/copy.h"
#include "tensor/overlap.h"
#include "tensor/reassign.h"

/* A host tensor is pinned for the device that it stands in for. */
static c10l_tensor *new_contiguous(const c10l_tensor *tensor, c10l_device place) {
    if (place != C10L_CPU)
        return c10i_tensor_new(tensor->sizes, tensor->ndim, tensor->dtype, place);
    const c10l_device meta = c10l_device_make(C10L_DEVICE_TYPE_META, -1);
    const c10l_tensor *like =
        c10l_defer(c10i_tensor_new(tensor->sizes, tensor->ndim, tensor->dtype, meta));
    const c10l_device_type type = c10i_device_type(tensor->device);
    const c10l_device_type pinning =
        c10i_backend(type)->allocate_host ? type : C10L_DEVICE_TYPE_CPU;
    return like ? c10i_tensor_new_on_host(like, pinning) : NULL;
}

/* The tensor itself if it is contiguous at that place and `may_be_itself`, or else such a one.
 * Borrowed or deferred. */
static c10l_tensor *staged_at(c10l_device place, c10l_tensor *tensor, bool needs_values,
                              bool may_be_itself) {
    if (!c10i_is_object(tensor) || (may_be_itself && tensor->contiguous && tensor->device == place))
        return tensor;
    c10l_tensor *copy = c10l_defer(new_contiguous(tensor, place));
    return copy && needs_values && c10i_copy(copy, tensor) != C10L_OK ? NULL : copy;
}

static c10l_status stage(const c10l_collective *request, c10l_device place,
                         c10l_collective *staged) {
    c10l_tensor *output = request->output;
    c10l_tensor *input = request->input;
    const bool is_in_place = c10i_reduces_in_place(request->kind);
    /* On the hosts every rank works out the result of a reduce, and all but the root drop it. */
    const bool needs_room = is_in_place && output == C10L_NONE && place == C10L_CPU;
    const bool may_collide = !is_in_place && output != C10L_NONE && input != C10L_NONE &&
                             c10i_may_overlap(output, input);
    *staged = *request;
    staged->input = staged_at(place, input, true, !may_collide && !needs_room);
    const bool writes_input = needs_room || (is_in_place && output != C10L_NONE);
    staged->output = writes_input ? staged->input : staged_at(place, output, false, true);
    return staged->input && staged->output ? C10L_OK : c10i_pending_failure();
}

c10l_status c10i_run_request(c10i_lane *lane, c10l_collective *request) {
    C10I_TRY(c10i_check_verdict(&lane->team));
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, (c10l_tensor *[]){request->output, request->input}, 2);
    C10L_SCOPED(c10l_scope_begin());
    if (c10i_check_request(lane->roster, request) != C10L_OK)
        return c10i_refuse_call(lane, request->kind, request->peer);
    const c10l_device device = c10i_device_of(request);
    const c10l_device place = c10i_is_served_on_device(lane->roster, device) ? device : C10L_CPU;
    c10l_collective staged;
    if (stage(request, place, &staged) != C10L_OK)
        return c10i_refuse_call(lane, request->kind, request->peer);
    C10I_TRY(place == C10L_CPU ? c10i_run_through_hosts(lane, &staged)
                               : c10i_run_on_device(lane, &staged));
    /* A barrier also stands after the collectives on the device. All ranks have now queued those.
     */
    if (request->kind == C10L_COLLECTIVE_BARRIER && lane->newest_on_device)
        C10I_TRY(c10l_event_synchronize(lane->newest_on_device));
    request->peer = staged.peer;
    if (request->output == C10L_NONE)
        return C10L_OK;
    c10i_count_write(request->output->storage);
    return staged.output == request->output ? C10L_OK : c10i_copy(request->output, staged.output);
}
