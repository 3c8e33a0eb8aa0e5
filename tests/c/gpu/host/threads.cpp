/* CUDA threads as fibers. A warp runs until all its threads have ended or wait for the block, and
 * only then does the next start, so a missing barrier shows in one of the two orders. A fiber whose
 * thread ends takes the next, so a kernel that never waits never switches. */
#include "host.h"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#else
static void __sanitizer_start_switch_fiber(void **, const void *, size_t) {
}
static void __sanitizer_finish_switch_fiber(void *, const void **, size_t *) {
}
#endif

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace {

constexpr size_t STACK_BYTES = 128 << 10;
constexpr unsigned WARP = host::LANES;

struct Fiber {
    void *jump[5];
    const void *stack = nullptr;
    size_t stack_bytes = 0;
    bool has_started = false;
};

enum class State { NEW, READY, WAITS_FOR_WARP, WAITS_FOR_BLOCK, DONE };

struct Thread {
    State state = State::NEW;
    Fiber *fiber = nullptr;
    uint64_t mask = 0;
    uint32_t offered = 0;
    unsigned source = 0;
    uint32_t received = 0;
};

/* One launch, on its stream's own thread. */
struct Grid {
    const std::function<void()> *body;
    std::vector<Thread> threads;
    unsigned current = 0;
    Fiber scheduler = {};
};

/* Held while a kernel runs, since the indices and shared memory are globals. */
std::mutex device_lock;
Grid *running;
std::vector<Fiber *> &idle_fibers = *new std::vector<Fiber *>;
const bool is_reversed =
    getenv("C10LITE_HOST_ORDER") && !strcmp(getenv("C10LITE_HOST_ORDER"), "reverse");

unsigned in_order(unsigned position, unsigned count) {
    return is_reversed ? count - 1 - position : position;
}

uint3 unflatten(unsigned position, dim3 sizes) {
    return {position % sizes.x, position / sizes.x % sizes.y, position / sizes.x / sizes.y};
}

void serve_threads();

/* The builtins make no system call, unlike swapcontext, and no sanitizer intercepts them. */
__attribute__((noinline, no_sanitize_address)) void jump_to(Fiber *to) {
    if (to->has_started)
        __builtin_longjmp(to->jump, 1);
    to->has_started = true;
    ucontext_t start;
    getcontext(&start);
    start.uc_stack = {const_cast<void *>(to->stack), 0, to->stack_bytes};
    start.uc_link = nullptr;
    makecontext(&start, serve_threads, 0);
    setcontext(&start);
}

/* Fibers are entered from the scheduler only, which is how they learn its stack. */
void arrive(void *fake_stack, bool in_fiber) {
    Fiber &scheduler = running->scheduler;
    __sanitizer_finish_switch_fiber(fake_stack, in_fiber ? &scheduler.stack : nullptr,
                                    in_fiber ? &scheduler.stack_bytes : nullptr);
}

__attribute__((noinline, no_sanitize_address)) void switch_fiber(Fiber *from, Fiber *to) {
    void *fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_bytes);
    if (!__builtin_setjmp(from->jump))
        jump_to(to);
    arrive(fake_stack, from != &running->scheduler);
}

void make_current(unsigned thread) {
    running->current = thread;
    threadIdx = unflatten(thread, blockDim);
}

/* The thread after the current one, if that is in the same warp and has not started. */
bool take_next_thread() {
    const unsigned next = running->current + (is_reversed ? -1 : 1);
    if (next >= running->threads.size() || next / WARP != running->current / WARP ||
        running->threads[next].state != State::NEW)
        return false;
    running->threads[next].fiber = running->threads[running->current].fiber;
    make_current(next);
    return true;
}

void serve_threads() {
    arrive(nullptr, true);
    for (;;) {
        do {
            running->threads[running->current].state = State::READY;
            (*running->body)();
            running->threads[running->current].state = State::DONE;
        } while (take_next_thread());
        Fiber *own = running->threads[running->current].fiber;
        idle_fibers.push_back(own);
        switch_fiber(own, &running->scheduler);
    }
}

Fiber *spare_fiber() {
    if (idle_fibers.empty()) {
        void *stack =
            mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (stack == MAP_FAILED ||
            mprotect(stack, static_cast<size_t>(getpagesize()), PROT_NONE) != 0)
            abort();
        return new Fiber{{}, stack, STACK_BYTES};
    }
    Fiber *fiber = idle_fibers.back();
    idle_fibers.pop_back();
    return fiber;
}

Thread &wait_as(State state) {
    Thread &own = running->threads[running->current];
    own.state = state;
    switch_fiber(own.fiber, &running->scheduler);
    return own;
}

/* Lets go the lanes whose whole mask has come, but for lanes that have ended. */
bool release_lanes(Thread *lanes, unsigned count) {
    uint64_t waiting = 0;
    uint64_t live = 0;
    for (unsigned i = 0; i < count; i++) {
        waiting |= uint64_t{lanes[i].state == State::WAITS_FOR_WARP} << i;
        live |= uint64_t{lanes[i].state != State::DONE} << i;
    }
    bool has_released = false;
    for (unsigned i = 0; i < count; i++) {
        Thread &lane = lanes[i];
        if (!(waiting >> i & 1) || (lane.mask & live & ~waiting))
            continue;
        /* What a lane that does not take part gives is undefined, so it is NaN here. */
        lane.received = (lane.mask & waiting) >> lane.source & 1 ? lanes[lane.source].offered : ~0U;
        lane.state = State::READY;
        has_released = true;
    }
    return has_released;
}

void run_warp(unsigned first, unsigned count) {
    do {
        for (unsigned i = 0; i < count; i++) {
            const unsigned position = first + in_order(i, count);
            Thread &thread = running->threads[position];
            if (thread.state != State::NEW && thread.state != State::READY)
                continue;
            thread.fiber = thread.state == State::NEW ? spare_fiber() : thread.fiber;
            make_current(position);
            switch_fiber(&running->scheduler, thread.fiber);
        }
    } while (release_lanes(&running->threads[first], count));
}

bool run_block(unsigned size) {
    running->threads.assign(size, Thread{});
    const unsigned warps = (size + WARP - 1) / WARP;
    for (bool has_more = true; has_more;) {
        for (unsigned i = 0; i < warps; i++) {
            const unsigned first = in_order(i, warps) * WARP;
            run_warp(first, std::min(WARP, size - first));
        }
        has_more = false;
        for (Thread &thread : running->threads) {
            if (thread.state == State::WAITS_FOR_WARP)
                return false;
            has_more |= thread.state == State::WAITS_FOR_BLOCK;
            thread.state = thread.state == State::WAITS_FOR_BLOCK ? State::READY : thread.state;
        }
    }
    return true;
}

} // namespace

cudaError_t host::run_grid(dim3 grid, dim3 block, const std::function<void()> &thread) {
    const std::lock_guard<std::mutex> lock(device_lock);
    Grid launch = {&thread, {}};
    launch.scheduler.has_started = true;
    running = &launch;
    gridDim = grid;
    blockDim = block;
    const unsigned blocks = grid.x * grid.y * grid.z;
    for (unsigned i = 0; i < blocks; i++) {
        blockIdx = unflatten(in_order(i, blocks), grid);
        if (!run_block(block.x * block.y * block.z)) {
            fputs("host CUDA: some lanes of a warp wait for others, which wait for the block\n",
                  stderr);
            return cudaErrorLaunchFailure;
        }
    }
    return cudaSuccess;
}

unsigned host::lane() {
    return running->current % WARP;
}

uint32_t host::exchange(uint64_t mask, uint32_t value, unsigned source) {
    Thread &own = running->threads[running->current];
    own.mask = mask;
    own.offered = value;
    own.source = source;
    return wait_as(State::WAITS_FOR_WARP).received;
}

void __syncthreads() {
    wait_as(State::WAITS_FOR_BLOCK);
}

void host::sleep(unsigned nanoseconds) {
    const auto own = std::tuple(running, threadIdx, blockIdx, blockDim, gridDim);
    device_lock.unlock();
    usleep(nanoseconds / 1000);
    device_lock.lock();
    std::tie(running, threadIdx, blockIdx, blockDim, gridDim) = own;
}
