/* softmax, log_softmax and their gradients, by the online softmax.
 *
 * The tensors are seen as [outer, length, inner], with lines along the middle. A thread group
 * reduces its line and then writes it. A line that fits the group's registers is read once. One
 * that several blocks share takes a launch for each of the two passes. */
#include "device/line_groups.cuh"
#include "device/online_softmax.cuh"
#include "device/packets.cuh"
#include "device/registration.cuh"

namespace {

/* With more elements in a thread's registers, longer lines are read only once, but fewer threads
 * fit on a multiprocessor. */
constexpr int ITEMS_PER_THREAD = 16;

struct Lines {
    int64_t count;
    int64_t length;
    int64_t inner;
    bool has_packets;
};

template <typename T> __device__ void store_packet(T *to, const Packet<T> &packet) {
    uint4 bits;
    memcpy(&bits, &packet, sizeof bits);
    store_unsplit(reinterpret_cast<uint4 *>(to), bits);
}

/* A thread's part of a chunk, which is as much of a line as its group holds at once. It is single
 * elements or packets, evenly spaced. */
struct Share {
    int64_t offset;
    int64_t step;
    int held; /* how many of its elements are within the line */
    bool has_packets;

    template <typename T>
    __device__ void read(float (&values)[ITEMS_PER_THREAD], const T *data, float padding) const {
        constexpr int SIZE = Packet<T>::SIZE;
        Packet<T> packets[ITEMS_PER_THREAD / SIZE] = {};
        if (has_packets) {
#pragma unroll
            for (int p = 0; p < ITEMS_PER_THREAD / SIZE; p++) {
                if (p * SIZE < held)
                    packets[p] = *reinterpret_cast<const Packet<T> *>(data + offset + p * step);
            }
        } else {
#pragma unroll
            for (int i = 0; i < ITEMS_PER_THREAD; i++) {
                if (i < held)
                    packets[i / SIZE].items[i % SIZE] = data[offset + i * step];
            }
        }
#pragma unroll
        for (int i = 0; i < ITEMS_PER_THREAD; i++)
            values[i] = i < held ? widen(packets[i / SIZE].items[i % SIZE]) : padding;
    }

    template <typename T>
    __device__ void write(T *data, const float (&values)[ITEMS_PER_THREAD]) const {
        constexpr int SIZE = Packet<T>::SIZE;
        Packet<T> packets[ITEMS_PER_THREAD / SIZE];
#pragma unroll
        for (int i = 0; i < ITEMS_PER_THREAD; i++)
            packets[i / SIZE].items[i % SIZE] = narrow<T>(values[i]);
        if (has_packets) {
#pragma unroll
            for (int p = 0; p < ITEMS_PER_THREAD / SIZE; p++) {
                if (p * SIZE < held)
                    store_packet(data + offset + p * step, packets[p]);
            }
        } else {
#pragma unroll
            for (int i = 0; i < ITEMS_PER_THREAD; i++) {
                if (i < held)
                    data[offset + i * step] = packets[i / SIZE].items[i % SIZE];
            }
        }
    }
};

/* The thread's share of the chunk that begins `at` elements into the line that begins at `start`.
 */
template <typename T>
__device__ Share share_of(const Lines &lines, LineGroups groups, int64_t start, int64_t at) {
    const int unit = lines.has_packets ? Packet<T>::SIZE : 1;
    const int chunk = groups.size * ITEMS_PER_THREAD;
    const int left = lines.length - at < chunk ? static_cast<int>(lines.length - at) : chunk;
    const int units = lines.has_packets ? left / Packet<T>::SIZE : left;
    const int own_units = (units - groups.rank() + groups.size - 1) / groups.size;
    return {start + (at + groups.rank() * unit) * lines.inner, groups.size * unit * lines.inner,
            own_units * unit, lines.has_packets};
}

template <typename T> struct Forward {
    using Item = T;
    using State = ExpSum;
    static constexpr int MIN_BLOCKS = 4; /* on a multiprocessor, which bounds the registers */
    struct Registers {
        float x[ITEMS_PER_THREAD];
    };
    const T *input;
    T *result;
    bool takes_log;

    __device__ static ExpSum identity() {
        return {-INFINITY, 0};
    }
    __device__ static ExpSum combine(ExpSum a, ExpSum b) {
        return combine_exp_sums(a, b);
    }
    __device__ void read(Registers &held, const Share &share) const {
        share.read(held.x, input, -INFINITY);
    }

    /* As on the CPU, an infinite largest element makes the whole line NaN. */
    __device__ ExpSum reduce(const Registers &held) const {
        ExpSum state = identity();
#pragma unroll
        for (const float x : held.x)
            state.largest = fmaxf(state.largest, x);
        const float shift = state.largest == -INFINITY ? 0 : state.largest;
#pragma unroll
        for (const float x : held.x)
            state.sum += expf(x - shift);
        return state;
    }

    /* The logarithm is subtracted on its own, since adding it to a large maximum would round it
     * away. */
    __device__ void write(Registers &held, const Share &share, ExpSum state) const {
        const float by = takes_log ? logf(state.sum) : 1 / state.sum;
#pragma unroll
        for (float &x : held.x)
            x = takes_log ? x - state.largest - by : expf(x - state.largest) * by;
        share.write(result, held.x);
    }
};

/* With g for the gradient and y for the op's result:
 *
 *   softmax       total = sum(g y)   y (g - total)
 *   log_softmax   total = sum(g)     g - exp(y) total */
template <typename T> struct Backward {
    using Item = T;
    using State = float;
    static constexpr int MIN_BLOCKS = 2; /* with more, registers would spill */
    struct Registers {
        float g[ITEMS_PER_THREAD];
        float y[ITEMS_PER_THREAD];
    };
    const T *grad;
    const T *output;
    T *result;
    bool takes_log;

    __device__ static float identity() {
        return 0;
    }
    __device__ static float combine(float a, float b) {
        return a + b;
    }
    __device__ void read(Registers &held, const Share &share) const {
        share.read(held.g, grad, 0);
        share.read(held.y, output, 0);
    }
    __device__ float reduce(const Registers &held) const {
        float total = 0;
#pragma unroll
        for (int i = 0; i < ITEMS_PER_THREAD; i++)
            total = fmaf(held.g[i], takes_log ? 1 : held.y[i], total);
        return total;
    }
    __device__ void write(Registers &held, const Share &share, float total) const {
#pragma unroll
        for (int i = 0; i < ITEMS_PER_THREAD; i++)
            held.g[i] = takes_log ? fmaf(-expf(held.y[i]), total, held.g[i])
                                  : held.y[i] * (held.g[i] - total);
        share.write(result, held.g);
    }
};

enum Passes { REDUCE = 1, WRITE = 2, BOTH = REDUCE | WRITE };

template <typename Op, typename State = typename Op::State>
__global__ void __launch_bounds__(BLOCK_SIZE, Op::MIN_BLOCKS)
    run_lines(const Op op, const Lines lines, const LineGroups groups, Passes passes,
              State *partials) {
    using Item = typename Op::Item;
    const int64_t chunk = groups.size * ITEMS_PER_THREAD;
    const int64_t tile = groups.per_block();
    for (int64_t first = blockIdx.x * tile; first < lines.count; first += gridDim.x * tile) {
        const int64_t line = first + groups.group();
        const bool exists = line < lines.count;
        const int64_t outer = lines.inner == 1 ? line : line / lines.inner;
        const int64_t start = line + outer * (lines.length - 1) * lines.inner;
        const int64_t begin = exists ? blockIdx.y * chunk : lines.length;
        const int64_t chunk_stride = groups.splits * chunk;

        typename Op::Registers held = {};
        State state = Op::identity();
        if (passes & REDUCE) {
#pragma unroll 1
            for (int64_t at = begin; at < lines.length; at += chunk_stride) {
                op.read(held, share_of<Item>(lines, groups, start, at));
                state = Op::combine(state, op.reduce(held));
            }
        } else if (exists) {
#pragma unroll 1
            for (int split = groups.rank(); split < groups.splits; split += groups.size)
                state = Op::combine(state, partials[line * groups.splits + split]);
        }
        state = groups.all_reduce(state, [](State a, State b) { return Op::combine(a, b); });
        if (passes == REDUCE) {
            if (exists && groups.rank() == 0)
                partials[line * groups.splits + blockIdx.y] = state;
            continue;
        }
#pragma unroll 1
        for (int64_t at = begin; at < lines.length; at += chunk_stride) {
            const Share share = share_of<Item>(lines, groups, start, at);
            if (lines.length > chunk)
                op.read(held, share);
            op.write(held, share, state);
        }
    }
}

} // namespace

template <typename Op>
static c10l_status run(const c10l_plan *plan, int64_t dim, bool are_inputs_aligned, const Op &op) {
    using State = typename Op::State;
    const c10l_tensor *result = plan->outputs[0];
    Lines lines = {0, c10l_dim(result) > 0 ? c10l_size(result, dim) : 1, 1, false};
    for (int64_t d = dim + 1; d < c10l_dim(result); d++)
        lines.inner *= c10l_size(result, d);
    lines.count = c10l_numel(result) / lines.length;
    lines.has_packets = lines.inner == 1 && lines.length % Packet<typename Op::Item>::SIZE == 0 &&
                        are_inputs_aligned && is_packet_aligned(op.result);

    /* A group that can hold its whole line is worth forming even if there are threads enough. */
    const int64_t steps = ceil_div(lines.length, ITEMS_PER_THREAD);
    /* Fewer than 8 adjacent lines of floats do not fill a 32-byte sector of memory. */
    const bool is_along = lines.inner < 8;
    const int64_t lines_to_plan_for = steps <= (is_along ? BLOCK_SIZE : BLOCK_SIZE / WARP_SIZE)
                                          ? std::min<int64_t>(lines.count, WARP_SIZE)
                                          : lines.count;
    const LineGroups groups = line_groups_for(lines_to_plan_for, steps, is_along);

    const Owned scratch(scratch_if<State>(groups.splits > 1, plan, lines.count * groups.splits));
    CUDA_TRY(scratch.status());
    State *partials = data_of<State>(scratch);
    const dim3 grid = grid_for(plan, lines.count, groups);
    if (partials)
        CUDA_TRY(
            launch(plan, run_lines<Op>, grid, BLOCK_SIZE, op, lines, groups, REDUCE, partials));
    return launch(plan, run_lines<Op>, grid, BLOCK_SIZE, op, lines, groups, partials ? WRITE : BOTH,
                  partials);
}

template <typename Args, bool takes_log>
static c10l_status forward(const c10l_plan *plan, const Args *args) {
    return with_float_type(plan->dtype, [&](auto item) {
        using T = decltype(item);
        const Owned input(c10l_plan_contiguous(args->self, plan->dtype));
        CUDA_TRY(input.status());
        const Forward<T> op = {data_of<T>(input), data_of<T>(plan->outputs[0]), takes_log};
        return run(plan, args->dim, is_packet_aligned(op.input), op);
    });
}

template <typename Args, bool takes_log>
static c10l_status backward(const c10l_plan *plan, const Args *args) {
    return with_float_type(plan->dtype, [&](auto item) {
        using T = decltype(item);
        /* A thread reads an element before it writes it, so the result can serve as the contiguous
         * copy of a strided gradient. */
        c10l_tensor *result = plan->outputs[0];
        c10l_tensor *grad = c10l_is_contiguous(args->grad_output) ? args->grad_output : result;
        if (grad == result)
            CUDA_TRY(c10l_plan_copy(result, args->grad_output));
        const Owned output(c10l_plan_contiguous(args->output, plan->dtype));
        CUDA_TRY(output.status());
        const Backward<T> op = {data_of<T>(grad), data_of<T>(output), data_of<T>(result),
                                takes_log};
        return run(plan, args->dim, is_packet_aligned(op.grad) && is_packet_aligned(op.output), op);
    });
}

c10l_status cuda_register_softmax(void) {
    return register_kernels({
        {"log_softmax", untyped<forward<c10l_log_softmax_args, true>>},
        {"log_softmax_backward_data", untyped<backward<c10l_log_softmax_backward_data_args, true>>},
        {"softmax", untyped<forward<c10l_softmax_args, false>>},
        {"softmax_backward_data", untyped<backward<c10l_softmax_backward_data_args, false>>},
    });
}
