/* softmax, log_softmax and their gradients. The tensors are seen as [outer, length, inner], with
 * lines along the middle. A team measures its line and then writes it. A line that fits the team's
 * registers is read once; one that several blocks share takes a launch for each of the two steps.
 */
#include "device/line_teams.cuh"
#include "device/mass.cuh"
#include "device/numbers.cuh"

#include <c10lite/op_args.h>

namespace {

constexpr int HELD = 16; /* elements that a thread holds at once */

struct Lines {
    int64_t count;
    int64_t length;
    int64_t inner;
    bool has_packets;
};

/* An ordinary store, but as an intrinsic: nvcc splits an assignment into narrow stores here. */
template <typename T> __device__ void store_whole(T *to, const Packet<T> &packet) {
    uint4 bits;
    memcpy(&bits, &packet, sizeof bits);
    __stwb(reinterpret_cast<uint4 *>(to), bits);
}

/* A thread's part of a stretch of a line: single elements or packets, evenly spaced. */
struct Share {
    int64_t offset;
    int64_t step;
    int held; /* how many of its elements are within the line */
    bool has_packets;

    template <typename T>
    __device__ void read(float (&values)[HELD], const T *data, float padding) const {
        constexpr int SIZE = Packet<T>::SIZE;
        Packet<T> packets[HELD / SIZE] = {};
        if (has_packets) {
#pragma unroll
            for (int p = 0; p < HELD / SIZE; p++) {
                if (p * SIZE < held)
                    packets[p] = *reinterpret_cast<const Packet<T> *>(data + offset + p * step);
            }
        } else {
#pragma unroll
            for (int i = 0; i < HELD; i++) {
                if (i < held)
                    packets[i / SIZE].items[i % SIZE] = data[offset + i * step];
            }
        }
#pragma unroll
        for (int i = 0; i < HELD; i++)
            values[i] = i < held ? widen(packets[i / SIZE].items[i % SIZE]) : padding;
    }

    template <typename T> __device__ void write(T *data, const float (&values)[HELD]) const {
        constexpr int SIZE = Packet<T>::SIZE;
        Packet<T> packets[HELD / SIZE];
#pragma unroll
        for (int i = 0; i < HELD; i++)
            packets[i / SIZE].items[i % SIZE] = narrow<T>(values[i]);
        if (has_packets) {
#pragma unroll
            for (int p = 0; p < HELD / SIZE; p++) {
                if (p * SIZE < held)
                    store_whole(data + offset + p * step, packets[p]);
            }
        } else {
#pragma unroll
            for (int i = 0; i < HELD; i++) {
                if (i < held)
                    data[offset + i * step] = packets[i / SIZE].items[i % SIZE];
            }
        }
    }
};

/* Of the stretch that begins `at` elements into the line that begins at `start`. */
template <typename T>
__device__ Share share_of(const Lines &lines, Teams teams, int64_t start, int64_t at) {
    const int unit = lines.has_packets ? Packet<T>::SIZE : 1;
    const int stretch = teams.size * HELD;
    const int left = lines.length - at < stretch ? static_cast<int>(lines.length - at) : stretch;
    const int units = lines.has_packets ? left / Packet<T>::SIZE : left;
    const int own_units = (units - teams.member() + teams.size - 1) / teams.size;
    return {start + (at + teams.member() * unit) * lines.inner, teams.size * unit * lines.inner,
            own_units * unit, lines.has_packets};
}

template <typename T> struct Forward {
    using Item = T;
    using State = Mass;
    static constexpr int LEAST_BLOCKS = 4; /* on a multiprocessor, which bounds the registers */
    struct Held {
        float x[HELD];
    };
    const T *input;
    T *result;
    bool takes_log;

    __device__ static Mass nothing() {
        return {-INFINITY, 0};
    }
    __device__ static Mass join(Mass a, Mass b) {
        return join_masses(a, b);
    }
    __device__ void read(Held &held, const Share &share) const {
        share.read(held.x, input, -INFINITY);
    }

    /* As on the CPU, an infinite largest element makes the whole line NaN. */
    __device__ Mass measure(const Held &held) const {
        Mass mass = nothing();
#pragma unroll
        for (const float x : held.x)
            mass.largest = fmaxf(mass.largest, x);
        const float shift = mass.largest == -INFINITY ? 0 : mass.largest;
#pragma unroll
        for (const float x : held.x)
            mass.sum += expf(x - shift);
        return mass;
    }

    /* The logarithm is not added to the largest element first, which might swallow it. */
    __device__ void write(Held &held, const Share &share, Mass mass) const {
        const float by = takes_log ? logf(mass.sum) : 1 / mass.sum;
#pragma unroll
        for (float &x : held.x)
            x = takes_log ? x - mass.largest - by : expf(x - mass.largest) * by;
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
    static constexpr int LEAST_BLOCKS = 2; /* any more would spill */
    struct Held {
        float g[HELD];
        float y[HELD];
    };
    const T *grad;
    const T *output;
    T *result;
    bool takes_log;

    __device__ static float nothing() {
        return 0;
    }
    __device__ static float join(float a, float b) {
        return a + b;
    }
    __device__ void read(Held &held, const Share &share) const {
        share.read(held.g, grad, 0);
        share.read(held.y, output, 0);
    }
    __device__ float measure(const Held &held) const {
        float total = 0;
#pragma unroll
        for (int i = 0; i < HELD; i++)
            total = fmaf(held.g[i], takes_log ? 1 : held.y[i], total);
        return total;
    }
    __device__ void write(Held &held, const Share &share, float total) const {
#pragma unroll
        for (int i = 0; i < HELD; i++)
            held.g[i] = takes_log ? fmaf(-expf(held.y[i]), total, held.g[i])
                                  : held.y[i] * (held.g[i] - total);
        share.write(result, held.g);
    }
};

enum Steps { MEASURE = 1, WRITE = 2, BOTH = MEASURE | WRITE };

template <typename Op, typename State = typename Op::State>
__global__ void __launch_bounds__(BLOCK, Op::LEAST_BLOCKS)
    run_lines(const Op op, const Lines lines, const Teams teams, Steps steps, State *partials) {
    using Item = typename Op::Item;
    const int64_t stretch = teams.size * HELD;
    const int64_t tile = teams.per_block();
    for (int64_t first = blockIdx.x * tile; first < lines.count; first += gridDim.x * tile) {
        const int64_t line = first + teams.team();
        const bool exists = line < lines.count;
        const int64_t outer = lines.inner == 1 ? line : line / lines.inner;
        const int64_t start = line + outer * (lines.length - 1) * lines.inner;
        const int64_t begin = exists ? blockIdx.y * stretch : lines.length;
        const int64_t hop = teams.splits * stretch;

        typename Op::Held held = {};
        State state = Op::nothing();
        if (steps & MEASURE) {
#pragma unroll 1
            for (int64_t at = begin; at < lines.length; at += hop) {
                op.read(held, share_of<Item>(lines, teams, start, at));
                state = Op::join(state, op.measure(held));
            }
        } else if (exists) {
#pragma unroll 1
            for (int split = teams.member(); split < teams.splits; split += teams.size)
                state = Op::join(state, partials[line * teams.splits + split]);
        }
        state = teams.joined(state, [](State a, State b) { return Op::join(a, b); });
        if (steps == MEASURE) {
            if (exists && teams.member() == 0)
                partials[line * teams.splits + blockIdx.y] = state;
            continue;
        }
#pragma unroll 1
        for (int64_t at = begin; at < lines.length; at += hop) {
            const Share share = share_of<Item>(lines, teams, start, at);
            if (lines.length > stretch)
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

    /* A team that can hold its whole line is worth forming even if there are threads enough. */
    const int64_t steps = ceil_div(lines.length, HELD);
    const bool is_along = lines.inner < 8;
    const int64_t lines_to_plan_for = steps <= (is_along ? BLOCK : BLOCK / WARP)
                                          ? std::min<int64_t>(lines.count, WARP)
                                          : lines.count;
    const Teams teams = form_teams(lines_to_plan_for, steps, is_along);

    const Owned scratch(scratch_for_splits<State>(plan, lines.count, teams));
    CUDA_TRY(scratch.status());
    State *partials = data_of<State>(scratch);
    const dim3 grid = grid_for(plan, lines.count, teams);
    if (partials)
        CUDA_TRY(launch(plan, run_lines<Op>, grid, BLOCK, op, lines, teams, MEASURE, partials));
    return launch(plan, run_lines<Op>, grid, BLOCK, op, lines, teams, partials ? WRITE : BOTH,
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
        /* A thread reads what it writes first, so a strided gradient can wait in the result. */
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
