/* Copies between the host and an accelerator, or between two, for any strides and dtypes. */
#include "ops/core/transfer.h"

#include "device/allocator.h"
#include "device/stream.h"
#include "dispatch/dispatch.h"
#include "op_table.h"
#include "ops/shape/copy.h"
#include "tensor/iter.h"
#include "tensor/overlap.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

static bool may_use_kernel(const c10l_tensor *tensor, unsigned flags) {
    return !(flags & C10I_WITHOUT_KERNEL) &&
           c10i_has_device_kernel(c10i_device_type(tensor->device), C10I_KERNEL_copy_on_device);
}

static c10l_status run_copy_kernel(c10l_tensor *to, c10l_tensor *from) {
    c10l_copy_on_device_args args = {.self = to, .src = from};
    return c10i_call_backend(&c10i_ops[C10I_OP_copy_on_device_], &args);
}

static bool is_pinned_for(const c10l_tensor *host, c10l_device device) {
    const c10i_block *block = host->storage->origin->block;
    return block && c10i_block_type(block) == c10i_device_type(device);
}

static bool can_pin(c10l_device device) {
    return c10i_backend(c10i_device_type(device))->allocate_host != NULL;
}

static c10l_status queue_copy(c10l_device device, c10l_copy_kind kind, void *to, const void *from,
                              int64_t bytes) {
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(c10i_stream_on(device), &queue));
    return c10i_backend_status(
        queue.backend->copy(queue.index, queue.handle, kind, to, from, (size_t)bytes));
}

/* Sees to it that the host's side outlasts the copies that were queued, whatever their `status`. */
static c10l_status finish(c10l_status status, const c10l_tensor *host, c10l_device device,
                          unsigned flags) {
    const c10l_stream stream = c10i_stream_on(device);
    if (status == C10L_OK && flags & C10I_NON_BLOCKING && is_pinned_for(host, device)) {
        status = c10l_record_stream(host, stream);
        if (status == C10L_OK)
            return status;
    }
    const c10l_status waited = c10l_stream_synchronize(stream);
    return waited == C10L_OK ? status : waited;
}

/* Both have one layout. It copies all from the first element to the last. */
static c10l_status fetch_span(c10l_tensor *to, const c10l_tensor *from, unsigned flags) {
    const int64_t bytes = c10i_span_of(from) * c10i_item_size(from->dtype);
    if (bytes == 0)
        return C10L_OK;
    return finish(queue_copy(from->device, C10L_COPY_TO_HOST, to->data, from->data, bytes), to,
                  from->device, flags);
}

/* The back end to pin a host buffer for, or the CPU if that is of no use. */
static c10l_device_type pinning_for(c10l_device device, unsigned flags) {
    const bool pins = flags & C10I_NON_BLOCKING && can_pin(device);
    return pins ? c10i_device_type(device) : C10L_DEVICE_TYPE_CPU;
}

/* A host tensor with the shape, the dtype and the order of dimensions of `like`, and no gaps. */
static c10l_tensor *new_dense_on_host(const c10l_tensor *like, c10l_device_type pinning) {
    c10l_tensor *dense =
        c10i_new_like(like, like->dtype, c10l_device_make(C10L_DEVICE_TYPE_META, -1));
    c10l_tensor *host = dense ? c10i_tensor_new_on_host(dense, pinning) : NULL;
    c10l_release(dense);
    return host;
}

c10l_tensor *c10i_download(c10l_tensor *from, unsigned flags) {
    const bool has_wide_gaps = c10i_span_of(from) / 4 > from->numel + 1024;
    c10l_tensor *source = has_wide_gaps && may_use_kernel(from, flags)
                              ? c10i_copy_as(from, from->dtype)
                              : c10l_retain(from);
    c10l_tensor *host =
        source ? c10i_tensor_new_on_host(source, pinning_for(from->device, flags)) : NULL;
    host = host ? c10i_keep_if_ok(host, fetch_span(host, source, flags)) : NULL;
    c10l_release(source);
    return host;
}

/* Both have one shape and dtype. It makes one copy for each run of elements that are adjacent in
 * both. */
static c10l_status send_runs(c10l_tensor *to, const c10l_tensor *from, unsigned flags) {
    c10l_iter iter;
    c10i_iter_start(&iter, to->sizes, to->ndim);
    c10i_iter_add(&iter, to);
    c10i_iter_add(&iter, from);
    c10i_iter_simplify(&iter);
    const int64_t item = c10i_item_size(to->dtype);
    const bool has_runs = iter.strides[0][0] == item && iter.strides[0][1] == item;
    const int64_t length = has_runs ? iter.sizes[0] : 1;
    c10i_cursor cursor;
    c10i_cursor_seek(&cursor, &iter, has_runs, 0);
    c10l_status status = C10L_OK;
    for (int64_t done = 0; done < iter.numel && status == C10L_OK; done += length) {
        status = queue_copy(to->device, C10L_COPY_TO_DEVICE, cursor.data[0], cursor.data[1],
                            length * item);
        c10i_cursor_next(&cursor);
    }
    return finish(status, from, to->device, flags);
}

/* The values as `to` will have them, dense in its order. They are converted here, on the host. */
static c10l_tensor *staged_for(const c10l_tensor *to, c10l_tensor *from, unsigned flags) {
    const c10l_device_type pinning = pinning_for(to->device, flags);
    if (c10i_same_layout(to, from) &&
        (pinning == C10L_DEVICE_TYPE_CPU || is_pinned_for(from, to->device)))
        return c10l_retain(from);
    /* A download on this stream may still be writing what the host is about to read. */
    if (is_pinned_for(from, to->device) && c10i_block_has_uses(from->storage->origin->block) &&
        c10l_stream_synchronize(c10i_stream_on(to->device)) != C10L_OK)
        return NULL;
    c10l_tensor *staged = new_dense_on_host(to, pinning);
    return staged ? c10i_keep_if_ok(staged, c10i_copy(staged, from)) : NULL;
}

c10l_status c10i_upload(c10l_tensor *to, c10l_tensor *from, unsigned flags) {
    C10I_TRY(c10i_check_writable(to, false));
    c10l_tensor *staged = staged_for(to, from, flags);
    c10l_status status = c10i_status_of(staged);
    if (staged && to->numel > 0 && (c10i_is_dense(to) || !may_use_kernel(to, flags))) {
        status = send_runs(to, staged, flags);
    } else if (staged && to->numel > 0) {
        c10l_tensor *dense = c10i_new_like(to, to->dtype, to->device);
        status = dense ? send_runs(dense, staged, flags) : c10i_pending_failure();
        if (status == C10L_OK)
            status = run_copy_kernel(to, dense);
        c10l_release(dense);
    }
    c10l_release(staged);
    return status;
}

c10l_tensor *c10i_uploaded(c10l_tensor *from, c10l_device device) {
    c10l_tensor *to = c10i_new_like(from, from->dtype, device);
    return to ? c10i_keep_if_ok(to, c10i_upload(to, from, 0)) : NULL;
}

static bool are_peers(c10l_device from, c10l_device to) {
    const c10l_backend *backend = c10i_backend_to_use(c10i_device_type(from));
    return c10i_device_type(to) == c10i_device_type(from) && backend && backend->reaches_peer &&
           backend->reaches_peer(c10i_backend_index(from), c10i_backend_index(to));
}

/* Both are dense, with one layout. The copy is on the source's stream, which first waits until the
 * destination's has no more use for that memory. */
static c10l_status queue_peer_copy(c10l_tensor *to, const c10l_tensor *from) {
    const c10l_stream source = c10i_stream_on(from->device);
    const c10l_stream destination = c10i_stream_on(to->device);
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(source, &queue));
    C10I_TRY(c10l_stream_wait_stream(source, destination));
    C10I_TRY(c10i_backend_status(queue.backend->copy_to_peer(
        queue.index, queue.handle, c10i_backend_index(to->device), to->data, from->data,
        (size_t)(to->numel * c10i_item_size(to->dtype)))));
    const c10l_status status = c10l_stream_wait_stream(destination, source);
    if (status == C10L_OK)
        return status;
    /* The caller may now free the destination, which must outlast the copy. */
    const c10l_status waited = c10l_stream_synchronize(source);
    return waited == C10L_OK ? status : waited;
}

/* The values in the dtype and the layout of `dense`, on their own device. */
static c10l_tensor *packed_like(const c10l_tensor *dense, c10l_tensor *from) {
    if (c10i_same_layout(dense, from))
        return c10l_retain(from);
    c10l_tensor *packed = c10i_new_like(dense, dense->dtype, from->device);
    return packed ? c10i_keep_if_ok(packed, run_copy_kernel(packed, from)) : NULL;
}

/* The source's device converts and broadcasts, and the destination's spreads over any gaps. */
static c10l_status send_to_peer(c10l_tensor *to, c10l_tensor *from) {
    c10l_tensor *landing =
        c10i_is_dense(to) ? c10l_retain(to) : c10i_new_like(to, to->dtype, to->device);
    c10l_tensor *packed = landing ? packed_like(landing, from) : NULL;
    c10l_status status = c10i_status_of(packed);
    if (packed && to->numel > 0)
        status = queue_peer_copy(landing, packed);
    if (status == C10L_OK && landing != to)
        status = run_copy_kernel(to, landing);
    c10l_release(packed);
    c10l_release(landing);
    return status;
}

c10l_status c10i_transfer(c10l_tensor *to, c10l_tensor *from, unsigned flags) {
    if (from->device == C10L_CPU)
        return c10i_upload(to, from, flags);
    const bool is_plain = c10i_same_layout(to, from) && c10i_is_dense(to);
    if (to->device == from->device && (!is_plain || c10i_may_overlap(to, from)))
        return run_copy_kernel(to, from);
    C10I_TRY(c10i_check_writable(to, false));
    if (to->device == from->device) {
        const int64_t bytes = to->numel * c10i_item_size(to->dtype);
        return bytes ? queue_copy(to->device, C10L_COPY_ON_DEVICE, to->data, from->data, bytes)
                     : C10L_OK;
    }
    if (to->device == C10L_CPU && is_plain)
        return fetch_span(to, from, flags);
    if (are_peers(from->device, to->device) && may_use_kernel(from, flags))
        return send_to_peer(to, from);
    c10l_tensor *host = c10i_download(from, 0);
    const c10l_status status = host ? c10i_copy(to, host) : c10i_pending_failure();
    c10l_release(host);
    return status;
}

static c10l_status find_pinning_type(c10l_device_type *type) {
    for (c10l_device_type other = 0; *type < 0 && other < C10L_MAX_DEVICE_TYPES; other++) {
        const c10l_backend *backend = c10i_backend(other);
        if (backend && backend->allocate_host && c10l_device_count(other) > 0)
            *type = other;
    }
    *type = *type < 0 ? C10L_DEVICE_TYPE_CUDA : *type;
    c10l_device device = c10l_device_make(*type, -1);
    C10I_TRY(c10i_accept_device(&device));
    return can_pin(device) ? C10L_OK
                           : c10l_fail(C10L_ERROR_RUNTIME, "'%s' has no pinned memory",
                                       c10l_device_type_name(*type));
}

static c10l_tensor *pinned_copy(c10l_tensor *tensor, c10l_device_type type) {
    if (tensor->device != C10L_CPU)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "only a CPU tensor can be pinned, not one on %s",
                              c10i_format_device(tensor->device).chars);
    if (find_pinning_type(&type) != C10L_OK)
        return NULL;
    if (is_pinned_for(tensor, c10l_device_make(type, -1)))
        return c10l_retain(tensor);
    c10l_tensor *pinned = new_dense_on_host(tensor, type);
    /* The public op, so that a gradient finds its way back. */
    return pinned ? c10i_keep_if_ok(pinned, c10l_copy_(pinned, tensor)) : NULL;
}

c10l_tensor *c10l_pin_memory(c10l_tensor *tensor, c10l_device_type type) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("pin_memory", "tensor");
        return NULL;
    }
    C10I_USE(tensor);
    c10l_tensor *pinned = pinned_copy(tensor, type);
    if (!pinned)
        c10i_error_add_context("pin_memory");
    return pinned;
}
