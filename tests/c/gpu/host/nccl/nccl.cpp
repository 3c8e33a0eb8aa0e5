/* An NCCL on the host, for tests alone: a library of its own, which the module opens as it would
 * NVIDIA's. Its work runs on the host runtime's streams. Where the real one may hang or corrupt
 * memory, it gives an error: for a wrong device or pointer at once, and for calls that do not match
 * as its asynchronous error.
 *
 * With C10LITE_HOST_NCCL=shared_devices, ranks may have the same device, and so be more than two.
 */
#include "../host.h"
#include "fold.h"
#include "links.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <dlfcn.h>
#include <memory>
#include <mutex>
#include <set>

using namespace host_nccl;

#pragma GCC visibility push(default)
extern "C" {
ncclGetErrorString_type ncclGetErrorString;
ncclGetLastError_type ncclGetLastError;
ncclGetUniqueId_type ncclGetUniqueId;
ncclCommInitRank_type ncclCommInitRank;
ncclCommDestroy_type ncclCommDestroy;
ncclCommAbort_type ncclCommAbort;
ncclCommGetAsyncError_type ncclCommGetAsyncError;
ncclGroupStart_type ncclGroupStart;
ncclGroupEnd_type ncclGroupEnd;
ncclAllReduce_type ncclAllReduce;
ncclReduce_type ncclReduce;
ncclBroadcast_type ncclBroadcast;
ncclReduceScatter_type ncclReduceScatter;
ncclAllGather_type ncclAllGather;
ncclSend_type ncclSend;
ncclRecv_type ncclRecv;

/* For tests: the communicators that are open, and the bytes that were queued for other ranks. */
std::atomic<int> host_nccl_communicators;
std::atomic<int64_t> host_nccl_bytes_sent;
}
#pragma GCC visibility pop

namespace {

/* Queued work shares it with the handle, and so may outlive an abort. */
struct Rank {
    int rank, size, device;
    decltype(&host_cuda_current_device) current_device;
    decltype(&host_cuda_place_of) place_of;
    decltype(&host_cuda_enqueue) enqueue;
    Links links;
    std::atomic<int> async_error{NCCL_SUCCESS};

    /* Calls run in their order, even on different streams. */
    uint64_t queued = 0;
    uint64_t finished = 0; /* under the lock */
    std::mutex lock;
    std::condition_variable has_progressed;

    void wait_until_finished(uint64_t count) {
        std::unique_lock<std::mutex> guard(lock);
        has_progressed.wait(guard, [&] { return finished == count; });
    }
};

enum Kind { ALL_REDUCE = 1, REDUCE, BROADCAST, REDUCE_SCATTER, ALL_GATHER, MESSAGE };
constexpr int NO_ROOT = -1;

struct Collective {
    Kind kind;
    const void *from;
    void *to;
    size_t count; /* of one rank's part */
    int type, op, root;

    bool goes(int sender, int receiver) const {
        return kind == BROADCAST ? sender == root : kind != REDUCE || receiver == root;
    }
};

uint64_t terms_of(Kind kind, int type, int op = 0, int root = NO_ROOT) {
    return static_cast<uint64_t>(((kind * 16 + type) * 16 + op) * 256 + root + 1);
}

/* The sends and receives of this thread's group. */
struct Group {
    int depth = 0;
    nccl_handle handle = nullptr;
    cudaStream_t stream = nullptr;
    std::vector<Transfer> transfers;
};

thread_local Group group;

template <typename Function> bool look_up(void *module, const char *name, Function &function) {
    function = reinterpret_cast<Function>(dlsym(module, name));
    return function;
}

/* The runtime is in the module that calls us. */
bool find_runtime(Rank &self, void *caller) {
    Dl_info info;
    void *module = dladdr(caller, &info) ? dlopen(info.dli_fname, RTLD_NOW | RTLD_NOLOAD) : nullptr;
    if (!module)
        return false;
    const bool is_found = look_up(module, "host_cuda_current_device", self.current_device) &&
                          look_up(module, "host_cuda_place_of", self.place_of) &&
                          look_up(module, "host_cuda_enqueue", self.enqueue);
    dlclose(module);
    return is_found;
}

} // namespace

struct ncclComm {
    std::shared_ptr<Rank> self;
};

namespace {

int check_buffer(const Rank &self, const void *data, size_t bytes) {
    if (bytes == 0 || self.place_of(data, bytes) == self.device)
        return NCCL_SUCCESS;
    return warn(NCCL_INVALID_ARGUMENT,
                "a buffer is not within memory of the communicator's device");
}

int queue(nccl_handle handle, cudaStream_t stream, std::function<int(Rank &)> body) {
    const std::shared_ptr<Rank> self = handle->self;
    if (self->current_device() != self->device)
        return warn(NCCL_INVALID_USAGE, "the communicator's device is not the current one");
    const std::function<cudaError_t()> work = [self, body = std::move(body), turn = self->queued] {
        self->wait_until_finished(turn);
        if (self->async_error == NCCL_SUCCESS && (self->async_error = body(*self)) != NCCL_SUCCESS)
            self->links.cut();
        const std::lock_guard<std::mutex> guard(self->lock);
        self->finished++;
        self->has_progressed.notify_all();
        return cudaSuccess;
    };
    if (self->enqueue(stream, &work) != cudaSuccess)
        return warn(NCCL_UNHANDLED_CUDA_ERROR, "the stream does not take the work");
    self->queued++;
    return NCCL_SUCCESS;
}

/* Every rank meets every other, with data or without, so that any mismatch is noticed. */
int run(Rank &self, const Collective &call) {
    const size_t part = call.count * size_of(call.type);
    const auto ranks = static_cast<size_t>(self.size);
    const uint64_t terms = terms_of(call.kind, call.type, call.op, call.root);
    std::vector<char> received(part * ranks);
    std::vector<Transfer> transfers;
    for (int peer = 0; peer < self.size; peer++) {
        const size_t start = static_cast<size_t>(peer) * part;
        char *from = static_cast<char *>(const_cast<void *>(call.from));
        transfers.push_back({peer, true, call.kind == REDUCE_SCATTER ? from + start : from,
                             call.goes(self.rank, peer) ? part : 0, terms});
        transfers.push_back(
            {peer, false, received.data() + start, call.goes(peer, self.rank) ? part : 0, terms});
    }
    const int result = self.links.run(transfers);
    if (result != NCCL_SUCCESS || part == 0)
        return result;
    if (call.kind == ALL_GATHER)
        memcpy(call.to, received.data(), received.size());
    else if (call.kind != BROADCAST && call.goes(0, self.rank))
        fold(call.type, call.op, call.to, received.data(), call.count, ranks);
    else if (call.kind == BROADCAST && (self.rank != call.root || call.to != call.from))
        memcpy(call.to, received.data() + static_cast<size_t>(call.root) * part, part);
    return NCCL_SUCCESS;
}

/* Buffers may overlap only where the smaller is this rank's part of the larger. */
int check_overlap(const Rank &self, const Collective &call, size_t read, size_t written) {
    const auto from = reinterpret_cast<uintptr_t>(call.from);
    const auto to = reinterpret_cast<uintptr_t>(call.to);
    const size_t offset = std::min(read, written) * static_cast<size_t>(self.rank);
    const bool is_in_place = call.kind == ALL_GATHER       ? from == to + offset
                             : call.kind == REDUCE_SCATTER ? to == from + offset
                                                           : to == from;
    if (is_in_place || !read || !written || from + read <= to || to + written <= from)
        return NCCL_SUCCESS;
    return warn(NCCL_INVALID_ARGUMENT, "the buffers overlap");
}

int queue_collective(nccl_handle handle, cudaStream_t stream, const Collective &call) {
    const Rank &self = *handle->self;
    const bool has_root = call.kind == REDUCE || call.kind == BROADCAST;
    if (!size_of(call.type) || call.op < NCCL_SUM || call.op > NCCL_AVG ||
        (has_root && (call.root < 0 || call.root >= self.size)))
        return warn(NCCL_INVALID_ARGUMENT, "there is no such type, operation or root");
    if (group.depth > 0)
        return warn(NCCL_INVALID_USAGE, "this library groups only sends and receives");
    const size_t part = call.count * size_of(call.type);
    const size_t whole = part * static_cast<size_t>(self.size);
    const bool reads = call.kind != BROADCAST || self.rank == call.root;
    const bool writes = call.kind != REDUCE || self.rank == call.root;
    const size_t read = !reads ? 0 : call.kind == REDUCE_SCATTER ? whole : part;
    const size_t written = !writes ? 0 : call.kind == ALL_GATHER ? whole : part;
    for (const int result :
         {check_buffer(self, call.from, read), check_buffer(self, call.to, written),
          check_overlap(self, call, read, written)}) {
        if (result != NCCL_SUCCESS)
            return result;
    }
    for (int peer = 0; peer < self.size; peer++)
        host_nccl_bytes_sent += peer != self.rank && call.goes(self.rank, peer) ? int64_t(part) : 0;
    return queue(handle, stream, [call](Rank &rank) { return run(rank, call); });
}

int add_message(nccl_handle handle, cudaStream_t stream, const Transfer &message, int type) {
    const Rank &self = *handle->self;
    if (!size_of(type) || message.peer < 0 || message.peer >= self.size)
        return warn(NCCL_INVALID_ARGUMENT, "there is no such type or peer");
    if (const int result = check_buffer(self, message.data, message.bytes); result != NCCL_SUCCESS)
        return result;
    for (const Transfer &other : group.transfers) {
        if (group.handle != handle || group.stream != stream ||
            (other.peer == message.peer && other.is_send == message.is_send))
            return warn(NCCL_INVALID_USAGE, "this library has only simple groups");
    }
    host_nccl_bytes_sent +=
        message.is_send && message.peer != self.rank ? int64_t(message.bytes) : 0;
    ncclGroupStart();
    group.handle = handle;
    group.stream = stream;
    group.transfers.push_back(message);
    return ncclGroupEnd();
}

} // namespace

const char *ncclGetErrorString(int result) {
    switch (result) {
    case NCCL_INVALID_ARGUMENT:
        return "invalid argument";
    case NCCL_INVALID_USAGE:
        return "invalid usage";
    case NCCL_REMOTE_ERROR:
        return "a remote process has gone";
    default:
        return "another error";
    }
}

const char *ncclGetLastError(nccl_handle) {
    return last_warning();
}

int ncclGetUniqueId(nccl_id *id) {
    return Links::make_id(*id);
}

int ncclCommInitRank(nccl_handle *handle, int size, nccl_id id, int rank) {
    if (rank < 0 || rank >= size)
        return warn(NCCL_INVALID_ARGUMENT, "there is no such rank");
    const auto self = std::make_shared<Rank>();
    if (!find_runtime(*self, __builtin_return_address(0)))
        return warn(NCCL_UNHANDLED_CUDA_ERROR, "the caller is not on the host's runtime");
    self->rank = rank;
    self->size = size;
    self->device = self->current_device();
    std::vector<int> devices;
    const int result = self->links.connect(id, rank, size, self->device, devices);
    if (result != NCCL_SUCCESS)
        return result;
    const char *setting = getenv("C10LITE_HOST_NCCL");
    const bool may_share = setting && strcmp(setting, "shared_devices") == 0;
    if (!may_share && std::set<int>(devices.begin(), devices.end()).size() < devices.size())
        return warn(NCCL_INVALID_USAGE, "Duplicate GPU detected");
    *handle = new ncclComm{self};
    host_nccl_communicators++;
    return NCCL_SUCCESS;
}

/* The real one, too, may wait for the host's other ranks. */
int ncclCommDestroy(nccl_handle handle) {
    handle->self->wait_until_finished(handle->self->queued);
    handle->self->links.leave();
    return ncclCommAbort(handle);
}

int ncclCommAbort(nccl_handle handle) {
    handle->self->links.cut();
    delete handle;
    host_nccl_communicators--;
    return NCCL_SUCCESS;
}

int ncclCommGetAsyncError(nccl_handle handle, int *result) {
    *result = handle->self->async_error;
    return NCCL_SUCCESS;
}

int ncclGroupStart() {
    group.depth++;
    return NCCL_SUCCESS;
}

int ncclGroupEnd() {
    if (group.depth == 0)
        return warn(NCCL_INVALID_USAGE, "no group has been started");
    if (--group.depth > 0 || group.transfers.empty())
        return NCCL_SUCCESS;
    std::vector<Transfer> transfers;
    transfers.swap(group.transfers);
    return queue(group.handle, group.stream,
                 [transfers](Rank &self) { return self.links.run(transfers); });
}

int ncclAllReduce(const void *from, void *to, size_t count, int type, int op, nccl_handle handle,
                  cudaStream_t stream) {
    return queue_collective(handle, stream, {ALL_REDUCE, from, to, count, type, op, NO_ROOT});
}

int ncclReduce(const void *from, void *to, size_t count, int type, int op, int root,
               nccl_handle handle, cudaStream_t stream) {
    return queue_collective(handle, stream, {REDUCE, from, to, count, type, op, root});
}

int ncclBroadcast(const void *from, void *to, size_t count, int type, int root, nccl_handle handle,
                  cudaStream_t stream) {
    return queue_collective(handle, stream, {BROADCAST, from, to, count, type, 0, root});
}

int ncclReduceScatter(const void *from, void *to, size_t count, int type, int op,
                      nccl_handle handle, cudaStream_t stream) {
    return queue_collective(handle, stream, {REDUCE_SCATTER, from, to, count, type, op, NO_ROOT});
}

int ncclAllGather(const void *from, void *to, size_t count, int type, nccl_handle handle,
                  cudaStream_t stream) {
    return queue_collective(handle, stream, {ALL_GATHER, from, to, count, type, 0, NO_ROOT});
}

int ncclSend(const void *from, size_t count, int type, int peer, nccl_handle handle,
             cudaStream_t stream) {
    const Transfer message = {peer, true, const_cast<void *>(from), count * size_of(type),
                              terms_of(MESSAGE, type)};
    return add_message(handle, stream, message, type);
}

int ncclRecv(void *to, size_t count, int type, int peer, nccl_handle handle, cudaStream_t stream) {
    return add_message(handle, stream,
                       {peer, false, to, count * size_of(type), terms_of(MESSAGE, type)}, type);
}
