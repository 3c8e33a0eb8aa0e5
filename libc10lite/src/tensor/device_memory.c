/* Tensors in the caches of device memory and pinned memory. */
#include "device/allocator.h"
#include "device/stream.h"
#include "tensor/reassign.h"

c10l_status c10l_record_stream(const c10l_tensor *tensor, c10l_stream stream) {
    if (!c10i_is_object(tensor))
        return c10i_null_argument("record_stream", "tensor");
    const c10l_device device = c10l_stream_device(stream);
    if (device < 0)
        return c10i_pending_failure();
    C10I_USE(tensor);
    c10i_block *block = tensor->storage->origin->block;
    const c10l_device_type type = block ? c10i_block_type(block) : c10i_device_type(tensor->device);
    if (type != c10i_device_type(device))
        return c10l_fail(
            C10L_ERROR_RUNTIME, "record_stream: the tensor is on %s, but the stream on %s",
            c10i_format_device(tensor->device).chars, c10i_format_device(device).chars);
    return block ? c10i_block_add_use(block, stream) : C10L_OK;
}

bool c10l_is_pinned(const c10l_tensor *tensor) {
    C10I_USE(tensor);
    return c10i_is_object(tensor) && tensor->device == C10L_CPU && tensor->storage->origin->block;
}

c10l_guard c10l_tensor_device_begin(const c10l_tensor *tensor) {
    if (!tensor) {
        c10i_null_argument("tensor_device_begin", "tensor");
        return 0;
    }
    return c10l_optional_device_begin(tensor == C10L_NONE ? C10L_DEVICE_AUTO
                                                          : c10l_tensor_device(tensor));
}
