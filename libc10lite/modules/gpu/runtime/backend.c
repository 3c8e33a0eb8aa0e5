/* The back-end table, on the CUDA runtime. */
#include "runtime/index_error.h"
#include "runtime/runtime.h"

#include <stdatomic.h>
#include <stdio.h>

/* Makes one runtime call with a device current, and returns its status from the function. */
#define RETURN_ON_DEVICE(index, function, ...)                                                     \
    do {                                                                                           \
        int previous;                                                                              \
        c10l_status status = cuda_enter(index, &previous);                                         \
        if (status != C10L_OK)                                                                     \
            return status;                                                                         \
        status = cuda_check(function(__VA_ARGS__), #function);                                     \
        cuda_leave(index, previous);                                                               \
        return status;                                                                             \
    } while (0)

/* The device that last allocated, or -1. Pinning memory needs a context, and takes that device's so
 * as to create none. */
static _Atomic int32_t last_used = -1;

static c10l_status allocate(int32_t index, size_t bytes, void **data) {
    last_used = index;
    RETURN_ON_DEVICE(index, cudaMalloc, data, bytes);
}

static c10l_status allocate_host(size_t bytes, void **data) {
    const int32_t index = last_used >= 0 ? last_used : c10l_current_device(C10L_DEVICE_TYPE_CUDA);
    last_used = index;
    RETURN_ON_DEVICE(index, cudaHostAlloc, data, bytes,
                     cudaHostAllocPortable | cudaHostAllocMapped);
}

/* For a call that has nobody to report to. It leaves the pending error as it is. */
static bool try_on_device(int32_t index, cudaError_t (*call)(void *), void *argument) {
    c10l_error *pending = c10l_error_take();
    bool has_succeeded = false;
    int previous;
    if (cuda_enter(index, &previous) == C10L_OK) {
        has_succeeded = call(argument) == cudaSuccess;
        if (!has_succeeded)
            (void)cudaGetLastError();
        cuda_leave(index, previous);
    }
    c10l_clear_error();
    if (pending)
        c10l_error_restore(pending);
    c10l_release(pending);
    return has_succeeded;
}

/* Freeing fails only on a broken device, and as the process exits. */
static void deallocate(int32_t index, void *data, size_t bytes) {
    (void)bytes;
    try_on_device(index, cudaFree, data);
}

static void deallocate_host(void *data, size_t bytes) {
    (void)bytes;
    try_on_device(last_used, cudaFreeHost, data);
}

static c10l_status copy(int32_t index, void *stream, c10l_copy_kind kind, void *to,
                        const void *from, size_t bytes) {
    static const enum cudaMemcpyKind kinds[] = {
        [C10L_COPY_TO_DEVICE] = cudaMemcpyHostToDevice,
        [C10L_COPY_TO_HOST] = cudaMemcpyDeviceToHost,
        [C10L_COPY_ON_DEVICE] = cudaMemcpyDeviceToDevice,
    };
    RETURN_ON_DEVICE(index, cudaMemcpyAsync, to, from, bytes, kinds[kind], vendor_stream(stream));
}

/* Another thread or library may have done so already. */
static cudaError_t enable_peer_access(void *peer) {
    const cudaError_t result = cudaDeviceEnablePeerAccess(*(const int32_t *)peer, 0);
    if (result != cudaErrorPeerAccessAlreadyEnabled)
        return result;
    (void)cudaGetLastError();
    return cudaSuccess;
}

/* Any failure, such as a device with too many peers, leaves the way through the host. */
static bool connect_to_peer(int32_t index, int32_t peer) {
    int can_access = 0;
    if (cudaDeviceCanAccessPeer(&can_access, index, peer) != cudaSuccess) {
        (void)cudaGetLastError();
        return false;
    }
    return can_access && try_on_device(index, enable_peer_access, &peer);
}

static bool reaches_peer(int32_t index, int32_t peer) {
    enum { UNKNOWN, REACHED, UNREACHED };
    static _Atomic int links[C10L_MAX_DEVICES][C10L_MAX_DEVICES];
    if (links[index][peer] == UNKNOWN)
        links[index][peer] = connect_to_peer(index, peer) ? REACHED : UNREACHED;
    return links[index][peer] == REACHED;
}

static c10l_status copy_to_peer(int32_t index, void *stream, int32_t peer, void *to,
                                const void *from, size_t bytes) {
    RETURN_ON_DEVICE(index, cudaMemcpyPeerAsync, to, peer, from, index, bytes,
                     vendor_stream(stream));
}

static c10l_status wait_for_device(int32_t index) {
    RETURN_ON_DEVICE(index, cudaDeviceSynchronize, );
}

static c10l_status synchronize(int32_t index) {
    const c10l_status status = wait_for_device(index);
    return status == C10L_OK ? cuda_raise_index_error(index) : status;
}

/* The runtime clamps the priority to what the device has. */
static c10l_status stream_create(int32_t index, int32_t priority, void **stream) {
    RETURN_ON_DEVICE(index, cudaStreamCreateWithPriority, (cudaStream_t *)stream,
                     cudaStreamNonBlocking, priority);
}

/* "Not ready" is no failure, and must not be left for the next check to find. */
static cudaError_t query_result(cudaError_t result, bool *is_done) {
    *is_done = result == cudaSuccess;
    if (result != cudaErrorNotReady)
        return result;
    cudaGetLastError();
    return cudaSuccess;
}

static cudaError_t query_stream(void *stream, bool *is_done) {
    return query_result(cudaStreamQuery(vendor_stream(stream)), is_done);
}

static c10l_status stream_query(int32_t index, void *stream, bool *is_done) {
    RETURN_ON_DEVICE(index, query_stream, stream, is_done);
}

static c10l_status wait_for_stream(int32_t index, void *stream) {
    RETURN_ON_DEVICE(index, cudaStreamSynchronize, vendor_stream(stream));
}

static c10l_status stream_synchronize(int32_t index, void *stream) {
    const c10l_status status = wait_for_stream(index, stream);
    return status == C10L_OK ? cuda_raise_index_error(index) : status;
}

static c10l_status stream_wait(int32_t index, void *stream, void *event) {
    RETURN_ON_DEVICE(index, cudaStreamWaitEvent, vendor_stream(stream), event,
                     cudaEventWaitDefault);
}

static c10l_status event_create(int32_t index, bool has_timing, void **event) {
    RETURN_ON_DEVICE(index, cudaEventCreateWithFlags, (cudaEvent_t *)event,
                     has_timing ? cudaEventDefault : cudaEventDisableTiming);
}

static cudaError_t destroy_event(void *event) {
    return cudaEventDestroy(event);
}

static void event_destroy(int32_t index, void *event) {
    try_on_device(index, destroy_event, event);
}

static c10l_status event_record(int32_t index, void *event, void *stream) {
    RETURN_ON_DEVICE(index, cudaEventRecord, event, vendor_stream(stream));
}

static cudaError_t query_event(void *event, bool *is_done) {
    return query_result(cudaEventQuery(event), is_done);
}

static c10l_status event_query(int32_t index, void *event, bool *is_done) {
    RETURN_ON_DEVICE(index, query_event, event, is_done);
}

static c10l_status wait_for_event(int32_t index, void *event) {
    RETURN_ON_DEVICE(index, cudaEventSynchronize, event);
}

static c10l_status event_synchronize(int32_t index, void *event) {
    const c10l_status status = wait_for_event(index, event);
    return status == C10L_OK ? cuda_raise_index_error(index) : status;
}

static cudaError_t time_between(void *start, void *end, double *milliseconds) {
    float elapsed = 0;
    const cudaError_t result = cudaEventElapsedTime(&elapsed, start, end);
    *milliseconds = elapsed;
    return result;
}

static c10l_status event_elapsed(int32_t index, void *start, void *end, double *milliseconds) {
    RETURN_ON_DEVICE(index, time_between, start, end, milliseconds);
}

/* This makes no context on the device, as asking for its free memory does. */
static c10l_status get_properties(int32_t index, c10l_device_properties *properties) {
    struct cudaDeviceProp found;
    const c10l_status status =
        cuda_check(cudaGetDeviceProperties(&found, index), "cudaGetDeviceProperties");
    if (status != C10L_OK)
        return status;
    snprintf(properties->name, sizeof properties->name, "%s", found.name);
    properties->major = found.major;
    properties->minor = found.minor;
    properties->processor_count = found.multiProcessorCount;
    properties->total_bytes = found.totalGlobalMem;
    return C10L_OK;
}

static c10l_status free_bytes(int32_t index, size_t *bytes) {
    size_t total;
    RETURN_ON_DEVICE(index, cudaMemGetInfo, bytes, &total);
}

c10l_backend cuda_backend_table(void) {
    return (c10l_backend){
        .struct_size = sizeof(c10l_backend),
        .name = "cuda",
        .device_count = cuda_device_count,
        .allocate = allocate,
        .deallocate = deallocate,
        .copy = copy,
        .absence_reason = cuda_absence_reason,
        .dlpack_type = VENDOR_DLPACK_TYPE,
        .allocate_host = allocate_host,
        .deallocate_host = deallocate_host,
        .synchronize = synchronize,
        .stream_create = stream_create,
        .stream_query = stream_query,
        .stream_synchronize = stream_synchronize,
        .stream_wait = stream_wait,
        .event_create = event_create,
        .event_destroy = event_destroy,
        .event_record = event_record,
        .event_query = event_query,
        .event_synchronize = event_synchronize,
        .event_elapsed = event_elapsed,
        .reaches_peer = reaches_peer,
        .copy_to_peer = copy_to_peer,
        .item_waits_for_device = vendor_item_waits_for_device(),
        .get_properties = get_properties,
        .free_bytes = free_bytes,
    };
}
