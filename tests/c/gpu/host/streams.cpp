/* Streams, events, and what is queued on them. */
#include "host.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

using Clock = std::chrono::steady_clock;

struct CUstream_st {
    int device;
    std::deque<std::function<cudaError_t()>> queue = {}; /* a task stays until it has run */
    uint64_t queued = 0;
    bool has_thread = false;
    std::condition_variable has_work = {};
};

namespace {

/* It is reached when so many of the stream's tasks have run. */
struct Point {
    const CUstream_st *stream = nullptr;
    uint64_t count = 0;

    bool is_reached() const {
        return !stream || stream->queued - stream->queue.size() >= count;
    }
};

} // namespace

struct CUevent_st {
    int device;
    bool has_timing;
    Point newest = {};
    std::shared_ptr<Clock::time_point> time = {};
};

namespace {

using Lock = std::unique_lock<std::mutex>;

/* Never destroyed, since streams may still be at work as the process exits. */
struct Shared {
    std::mutex lock;
    std::condition_variable has_progressed;
    std::deque<CUstream_st> streams; /* first the default one of each device */
    cudaError_t sticky[host::DEVICE_COUNT] = {};
    std::multiset<const int32_t *> hold_flags; /* of the holds that are queued or running */

    Shared() {
        for (int device = 0; device < host::DEVICE_COUNT; device++)
            streams.emplace_back().device = device;
    }
};

Shared &shared = *new Shared;
std::atomic<size_t> bytes_to_host;

/* These need the lock. */
CUstream_st *stream_of(cudaStream_t handle) {
    const int device = host::use_device();
    if (!handle || handle == cudaStreamLegacy)
        return &shared.streams[static_cast<size_t>(device)];
    for (CUstream_st &stream : shared.streams) {
        if (&stream == handle)
            return handle;
    }
    return nullptr;
}

cudaError_t wait_for(Lock &lock, Point point, int device) {
    shared.has_progressed.wait(lock, [point] { return point.is_reached(); });
    return host::result(shared.sticky[device]);
}

cudaError_t answer(Point point, int device) {
    const cudaError_t progress = point.is_reached() ? cudaSuccess : cudaErrorNotReady;
    return host::result(shared.sticky[device] ? shared.sticky[device] : progress);
}

void serve(CUstream_st *stream) {
    Lock lock(shared.lock);
    for (;;) {
        stream->has_work.wait(lock, [stream] { return !stream->queue.empty(); });
        const std::function<cudaError_t()> &work = stream->queue.front();
        lock.unlock();
        const cudaError_t error = work();
        lock.lock();
        shared.sticky[stream->device] = error ? error : shared.sticky[stream->device];
        stream->queue.pop_front();
        shared.has_progressed.notify_all();
    }
}

cudaError_t push(CUstream_st *stream, std::function<cudaError_t()> work) {
    if (!stream)
        return host::result(cudaErrorInvalidResourceHandle);
    if (shared.sticky[stream->device])
        return host::result(shared.sticky[stream->device]);
    if (!stream->has_thread)
        std::thread(serve, stream).detach();
    stream->has_thread = true;
    stream->queue.push_back(std::move(work));
    stream->queued++;
    stream->has_work.notify_one();
    return cudaSuccess;
}

bool is_valid_size(dim3 grid, dim3 block) {
    const uint64_t threads = uint64_t{block.x} * block.y * block.z;
    return threads > 0 && threads <= 1024 && block.z <= 64 && grid.x > 0 && grid.x <= INT32_MAX &&
           grid.y > 0 && grid.y <= 65535 && grid.z > 0 && grid.z <= 65535;
}

/* The flag, if the launch is that of cuda::hold: one thread, which gets only a pinned address. It
 * is told by the launch, not by what it does, since it must count as soon as it is queued. */
const int32_t *flag_of_hold(const cudaLaunchConfig_t &config,
                            const std::vector<uintptr_t> &pointers, size_t argument_bytes) {
    if (config.blockDim.x != 1 || pointers.size() != 1 || argument_bytes != sizeof(void *))
        return nullptr;
    const auto *flag = reinterpret_cast<const int32_t *>(pointers[0]);
    return host::place_of(flag, sizeof *flag) == host::PINNED ? flag : nullptr;
}

cudaError_t enqueue_hold(cudaStream_t stream, const int32_t *flag,
                         const std::function<cudaError_t()> &work) {
    const auto forget = [flag] {
        const Lock lock(shared.lock);
        shared.hold_flags.erase(shared.hold_flags.find(flag));
    };
    {
        const Lock lock(shared.lock);
        shared.hold_flags.insert(flag);
    }
    const cudaError_t error = host::enqueue(stream, [=] {
        const cudaError_t outcome = work();
        forget();
        return outcome;
    });
    if (error != cudaSuccess)
        forget();
    return error;
}

} // namespace

/* For tests: how much has been copied from the devices to the host. */
extern "C" __attribute__((visibility("default"))) size_t host_cuda_bytes_to_host() {
    return bytes_to_host;
}

cudaError_t host::refuse_while_held(const char *call) {
    const Lock lock(shared.lock);
    for (const int32_t *flag : shared.hold_flags) {
        if (__atomic_load_n(flag, __ATOMIC_ACQUIRE))
            continue;
        fprintf(stderr, "host CUDA: %s while a stream is held; do that before the hold\n", call);
        for (cudaError_t &error : shared.sticky)
            error = cudaErrorNotPermitted;
        return result(cudaErrorNotPermitted);
    }
    return cudaSuccess;
}

cudaError_t host::enqueue(cudaStream_t handle, std::function<cudaError_t()> work) {
    const Lock lock(shared.lock);
    CUstream_st *stream = stream_of(handle);
    return push(stream && stream->device == use_device() ? stream : nullptr, std::move(work));
}

cudaError_t host_cuda_enqueue(cudaStream_t stream, const std::function<cudaError_t()> *work) {
    return host::enqueue(stream, *work);
}

cudaError_t host::launch(const cudaLaunchConfig_t &config, std::function<void()> thread,
                         const std::vector<uintptr_t> &pointers, size_t argument_bytes) {
    if (!is_valid_size(config.gridDim, config.blockDim))
        return result(cudaErrorInvalidConfiguration);
    if (config.dynamicSmemBytes > 0 || argument_bytes > 4096)
        return result(cudaErrorInvalidValue);
    const int device = use_device();
    const auto work = [=, thread = std::move(thread)] {
        for (const uintptr_t pointer : pointers) {
            const int place = pointer ? place_of(reinterpret_cast<void *>(pointer), 0) : PINNED;
            if (place != device && place != PINNED)
                return cudaErrorIllegalAddress;
        }
        return run_grid(config.gridDim, config.blockDim, thread);
    };
    const int32_t *flag = flag_of_hold(config, pointers, argument_bytes);
    return flag ? enqueue_hold(config.stream, flag, work) : enqueue(config.stream, work);
}

/* It reads pageable memory as late as pinned, which is the worst that a caller must allow for. */
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    const int device = host::use_device();
    const auto fits = [=](const void *address, bool is_on_device) {
        const int place = host::place_of(address, bytes);
        return is_on_device ? place == device : place < 0 && host::place_of(address, 1) < 0;
    };
    if (!fits(to, kind != cudaMemcpyDeviceToHost) || !fits(from, kind != cudaMemcpyHostToDevice))
        return host::result(cudaErrorInvalidValue);
    bytes_to_host += kind == cudaMemcpyDeviceToHost ? bytes : 0;
    return host::enqueue(stream, [=] {
        memcpy(to, from, bytes);
        return cudaSuccess;
    });
}

/* Without access it goes through the host, as the real one does. */
cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
    if (host::place_of(to, bytes) != to_device || host::place_of(from, bytes) != from_device)
        return host::result(cudaErrorInvalidValue);
    bytes_to_host += host::has_peer_access(from_device, to_device) ? 0 : bytes;
    return host::enqueue(stream, [=] {
        memcpy(to, from, bytes);
        return cudaSuccess;
    });
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
    if (host::place_of(to, bytes) != host::use_device())
        return host::result(cudaErrorInvalidValue);
    return host::enqueue(stream, [=] {
        memset(to, value, bytes);
        return cudaSuccess;
    });
}

/* Blocking streams, which order themselves against the default one, are not modelled. */
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int) {
    if (flags != cudaStreamNonBlocking)
        return host::result(cudaErrorNotSupported);
    const Lock lock(shared.lock);
    *stream = &shared.streams.emplace_back();
    (*stream)->device = host::use_device();
    return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
    const Lock lock(shared.lock);
    const CUstream_st *stream = stream_of(handle);
    return stream ? answer({stream, stream->queued}, stream->device)
                  : host::result(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
    Lock lock(shared.lock);
    const CUstream_st *stream = stream_of(handle);
    return stream ? wait_for(lock, {stream, stream->queued}, stream->device)
                  : host::result(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaDeviceSynchronize() {
    Lock lock(shared.lock);
    const int device = host::use_device();
    for (size_t i = 0; i < shared.streams.size(); i++) {
        const CUstream_st &stream = shared.streams[i];
        if (stream.device == device)
            wait_for(lock, {&stream, stream.queued}, device);
    }
    return host::result(shared.sticky[device]);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned) {
    const Lock lock(shared.lock);
    return push(stream_of(handle), [point = event->newest, device = event->device] {
        Lock later(shared.lock);
        wait_for(later, point, device);
        return cudaSuccess;
    });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    *event = new CUevent_st{host::use_device(), !(flags & cudaEventDisableTiming)};
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
    const Lock lock(shared.lock);
    CUstream_st *stream = stream_of(handle);
    const auto time = std::make_shared<Clock::time_point>();
    const cudaError_t error =
        push(stream && stream->device == event->device ? stream : nullptr, [time] {
            *time = Clock::now();
            return cudaSuccess;
        });
    if (error == cudaSuccess) {
        event->newest = {stream, stream->queued};
        event->time = time;
    }
    return error;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    const Lock lock(shared.lock);
    return answer(event->newest, event->device);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    Lock lock(shared.lock);
    return wait_for(lock, event->newest, event->device);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    const Lock lock(shared.lock);
    if (!start->has_timing || !end->has_timing || !start->time || !end->time)
        return host::result(cudaErrorInvalidResourceHandle);
    if (!start->newest.is_reached() || !end->newest.is_reached())
        return host::result(cudaErrorNotReady);
    *milliseconds = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
    return cudaSuccess;
}
