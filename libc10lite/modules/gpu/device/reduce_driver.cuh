/* Runs a reduction over any dimensions of any layout. A reducer has:
 *
 *   Value, State                    what elements are widened to (float or int64_t), and folded
 * into WANTS_POSITIONS start(source, offset)           the state of no elements, for an output
 * whose first is at offset take(state, value, position) join(state, state)              which
 * commutes finish(state, output index)     which stores the result */
#pragma once

#include "device/line_teams.cuh"
#include "device/numbers.cuh"
#include "device/reduce_layout.cuh"

#include <type_traits>

namespace {

constexpr int BATCH = 4; /* packs that a thread has on their way from memory at once */

struct Source {
    const void *data;
    c10l_dtype dtype;
    int item_size;
    bool has_aligned_packs;
};

template <typename T> struct alignas(PACK * sizeof(T)) Pack {
    T items[PACK];
};

template <typename T> __device__ auto widen_any(T item) {
    if constexpr (std::is_integral_v<T>)
        return int64_t{item};
    else
        return widen(item);
}

/* Either way, every load is issued before the first is waited for. */
template <typename T, typename Value>
__device__ void read_as(Value (&values)[BATCH][PACK], const Source &source,
                        const Spot (&spots)[BATCH], int64_t stride) {
    const T *data = static_cast<const T *>(source.data);
    bool are_whole = source.has_aligned_packs;
#pragma unroll
    for (int b = 0; b < BATCH; b++)
        are_whole &= spots[b].filled % PACK == 0;
    Pack<T> packs[BATCH] = {};
    if (are_whole) {
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
            if (spots[b].filled)
                packs[b] = *reinterpret_cast<const Pack<T> *>(data + spots[b].offset);
        }
    } else {
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
#pragma unroll
            for (int i = 0; i < PACK; i++) {
                if (i < spots[b].filled)
                    packs[b].items[i] = data[spots[b].offset + i * stride];
            }
        }
    }
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
#pragma unroll
        for (int i = 0; i < PACK; i++)
            values[b][i] = widen_any(packs[b].items[i]);
    }
}

__device__ inline void read(float (&values)[BATCH][PACK], const Source &source,
                            const Spot (&spots)[BATCH], int64_t stride) {
    if (source.dtype == C10L_FLOAT32)
        read_as<float>(values, source, spots, stride);
    else if (source.dtype == C10L_FLOAT16)
        read_as<__half>(values, source, spots, stride);
    else
        read_as<__nv_bfloat16>(values, source, spots, stride);
}

/* The bits of any dtype, as if it were a signed integer. */
__device__ inline void read(int64_t (&values)[BATCH][PACK], const Source &source,
                            const Spot (&spots)[BATCH], int64_t stride) {
    if (source.item_size == 1)
        read_as<int8_t>(values, source, spots, stride);
    else if (source.item_size == 2)
        read_as<int16_t>(values, source, spots, stride);
    else if (source.item_size == 4)
        read_as<int32_t>(values, source, spots, stride);
    else
        read_as<int64_t>(values, source, spots, stride);
}

/* This thread's share of a line, into a state for each element of a pack. */
template <typename Reducer>
__device__ void fold_share(typename Reducer::State (&states)[PACK], const Reducer &reducer,
                           const Source &source, const Layout &layout, Teams teams, Spot line) {
    const int64_t round = teams.size * BATCH;
    const int64_t count = line.filled ? layout.reduced.count : 0;
    const int64_t position_step = layout.packs_outputs ? 0 : layout.within_pack.place_stride;
#pragma unroll 1
    for (int64_t at = blockIdx.y * round + teams.member(); at < count; at += teams.splits * round) {
        Spot spots[BATCH];
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
            const Spot spot = layout.locate(layout.reduced, at + b * teams.size);
            spots[b] = {line.offset + spot.offset, spot.place,
                        spot.filled < line.filled ? spot.filled : line.filled};
        }
        typename Reducer::Value values[BATCH][PACK];
        read(values, source, spots, layout.within_pack.stride);
#pragma unroll
        for (int b = 0; b < BATCH; b++) {
#pragma unroll
            for (int i = 0; i < PACK; i++) {
                if (i < spots[b].filled)
                    states[i] =
                        reducer.take(states[i], values[b][i], spots[b].place + i * position_step);
            }
        }
    }
}

/* With `partials`, it leaves its states there for join_splits. */
template <typename Reducer, typename State = typename Reducer::State>
__global__ void __launch_bounds__(BLOCK)
    reduce_lines(const Reducer reducer, const Source source, const Layout layout, const Teams teams,
                 State *partials) {
    const auto join = [&](State a, State b) { return reducer.join(a, b); };
    const int outputs = layout.packs_outputs ? PACK : 1;
    const int64_t tile = teams.per_block();
    for (int64_t first = blockIdx.x * tile; first < layout.kept.count; first += gridDim.x * tile) {
        const Spot line = layout.locate(layout.kept, first + teams.team());
        State states[PACK];
#pragma unroll
        for (int i = 0; i < PACK; i++) {
            const int output = layout.packs_outputs && i < line.filled ? i : 0;
            states[i] = reducer.start(source, line.offset + output * layout.within_pack.stride);
        }
        fold_share(states, reducer, source, layout, teams, line);
        if (!layout.packs_outputs)
            states[0] = join(join(states[0], states[1]), join(states[2], states[3]));
#pragma unroll 1
        for (int i = 0; i < outputs; i++) {
            const State state = teams.joined(states[0], join);
            /* Indexing by i would move the states out of their registers. */
#pragma unroll
            for (int next = 1; next < PACK; next++)
                states[next - 1] = states[next];
            if (teams.member() != 0 || i >= line.filled)
                continue;
            const int64_t output = line.place + i * layout.within_pack.place_stride;
            if (partials)
                partials[output * teams.splits + blockIdx.y] = state;
            else
                reducer.finish(state, output);
        }
    }
}

/* A team has no more members than there are splits. */
template <typename Reducer, typename State = typename Reducer::State>
__global__ void __launch_bounds__(BLOCK)
    join_splits(const Reducer reducer, const State *partials, int64_t outputs, int splits,
                const Teams teams) {
    const auto join = [&](State a, State b) { return reducer.join(a, b); };
    const int64_t tile = teams.per_block();
    for (int64_t first = blockIdx.x * tile; first < outputs; first += gridDim.x * tile) {
        const int64_t output = first + teams.team();
        const State *own = partials + (output < outputs ? output : 0) * splits;
        State state = own[teams.member()];
#pragma unroll 1
        for (int split = teams.member() + teams.size; split < splits; split += teams.size)
            state = join(state, own[split]);
        state = teams.joined(state, join);
        if (teams.member() == 0 && output < outputs)
            reducer.finish(state, output);
    }
}

template <typename Reducer>
c10l_status reduce(const c10l_plan *plan, const c10l_tensor *input, const Reducer &reducer) {
    using State = typename Reducer::State;
    Layout layout;
    CUDA_TRY(lay_out(&layout, input, plan->reduced_dims, Reducer::WANTS_POSITIONS));
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    const Source source = {c10l_numel(input) > 0 ? c10l_data(input) : nullptr, dtype,
                           static_cast<int>(c10l_dtype_size(dtype)),
                           has_aligned_packs(layout, input)};
    const int64_t lines = layout.kept.count;
    const Teams teams = form_teams(lines, ceil_div(layout.reduced.count, BATCH), layout.is_along);
    const int64_t outputs = c10l_numel(plan->outputs[0]);
    const Owned scratch(scratch_for_splits<State>(plan, outputs, teams));
    CUDA_TRY(scratch.status());
    State *partials = data_of<State>(scratch);
    CUDA_TRY(launch(plan, reduce_lines<Reducer>, grid_for(plan, lines, teams), BLOCK, reducer,
                    source, layout, teams, partials));
    if (!partials)
        return C10L_OK;
    Teams joiners = form_teams(outputs, teams.splits / 2, true);
    joiners.splits = 1;
    return launch(plan, join_splits<Reducer>, grid_for(plan, outputs, joiners), BLOCK, reducer,
                  partials, outputs, teams.splits, joiners);
}

} // namespace
