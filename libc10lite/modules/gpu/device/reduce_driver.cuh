/* Runs a reduction over any dimensions of any layout, in one pass or, for few long lines, in two.
 *
 * It uses no atomics, so the order of each sum is fixed. A reducer has:
 *
 *   Value                               what elements are widened to: float or int64_t
 *   State                               what they are accumulated in
 *   WANTS_POSITIONS                     whether accumulate needs the element's position
 *   start(source, offset)               the empty state, for the line that begins at offset
 *   accumulate(state, value, position)  the state with one more element
 *   combine(state, state)               the state of both; it must commute
 *   finish(state, index)                stores the output of that index */
#pragma once

#include "device/line_groups.cuh"
#include "device/numbers.cuh"
#include "device/reduce_layout.cuh"
#include "device/tensors.cuh"

#include <type_traits>

namespace {

/* Loads that a thread issues before it waits for one. More hide more latency, but take registers.
 */
constexpr int PACKS_IN_FLIGHT = 4;

struct Source {
    const void *data;
    c10l_dtype dtype;
    int item_size;
    bool has_aligned_packs;
};

template <typename T> struct alignas(PACK_SIZE * sizeof(T)) Pack {
    T items[PACK_SIZE];
};

template <typename T> __device__ auto widen_any(T item) {
    if constexpr (std::is_integral_v<T>)
        return int64_t{item};
    else
        return widen(item);
}

/* Reads whole packs if it can, and else single elements. All loads are issued before any is used.
 */
template <typename T, typename Value>
__device__ void read_as(Value (&values)[PACKS_IN_FLIGHT][PACK_SIZE], const Source &source,
                        const Location (&locations)[PACKS_IN_FLIGHT], int64_t stride) {
    const T *data = static_cast<const T *>(source.data);
    bool are_whole = source.has_aligned_packs;
#pragma unroll
    for (int b = 0; b < PACKS_IN_FLIGHT; b++)
        are_whole &= locations[b].filled % PACK_SIZE == 0;
    Pack<T> packs[PACKS_IN_FLIGHT] = {};
    if (are_whole) {
#pragma unroll
        for (int b = 0; b < PACKS_IN_FLIGHT; b++) {
            if (locations[b].filled)
                packs[b] = *reinterpret_cast<const Pack<T> *>(data + locations[b].offset);
        }
    } else {
#pragma unroll
        for (int b = 0; b < PACKS_IN_FLIGHT; b++) {
#pragma unroll
            for (int i = 0; i < PACK_SIZE; i++) {
                if (i < locations[b].filled)
                    packs[b].items[i] = data[locations[b].offset + i * stride];
            }
        }
    }
#pragma unroll
    for (int b = 0; b < PACKS_IN_FLIGHT; b++) {
#pragma unroll
        for (int i = 0; i < PACK_SIZE; i++)
            values[b][i] = widen_any(packs[b].items[i]);
    }
}

__device__ inline void read(float (&values)[PACKS_IN_FLIGHT][PACK_SIZE], const Source &source,
                            const Location (&locations)[PACKS_IN_FLIGHT], int64_t stride) {
    if (source.dtype == C10L_FLOAT32)
        read_as<float>(values, source, locations, stride);
    else if (source.dtype == C10L_FLOAT16)
        read_as<Half>(values, source, locations, stride);
    else
        read_as<BFloat16>(values, source, locations, stride);
}

/* Reads the bits of an element of up to 8 bytes, as if it were a signed integer. */
__device__ inline void read(int64_t (&values)[PACKS_IN_FLIGHT][PACK_SIZE], const Source &source,
                            const Location (&locations)[PACKS_IN_FLIGHT], int64_t stride) {
    if (source.item_size == 1)
        read_as<int8_t>(values, source, locations, stride);
    else if (source.item_size == 2)
        read_as<int16_t>(values, source, locations, stride);
    else if (source.item_size == 4)
        read_as<int32_t>(values, source, locations, stride);
    else
        read_as<int64_t>(values, source, locations, stride);
}

/* Accumulates this thread's share of a line, into a state for each element of a pack. */
template <typename Reducer>
__device__ void accumulate_share(typename Reducer::State (&states)[PACK_SIZE],
                                 const Reducer &reducer, const Source &source,
                                 const ReduceLayout &layout, LineGroups groups, Location line) {
    const int64_t round = groups.size * PACKS_IN_FLIGHT;
    const int64_t count = line.filled ? layout.reduced.count : 0;
    const int64_t position_step = layout.packs_outputs ? 0 : layout.within_pack.place_stride;
#pragma unroll 1
    for (int64_t at = blockIdx.y * round + groups.rank(); at < count; at += groups.splits * round) {
        Location locations[PACKS_IN_FLIGHT];
#pragma unroll
        for (int b = 0; b < PACKS_IN_FLIGHT; b++) {
            const Location location = layout.locate(layout.reduced, at + b * groups.size);
            locations[b] = {line.offset + location.offset, location.place,
                            location.filled < line.filled ? location.filled : line.filled};
        }
        typename Reducer::Value values[PACKS_IN_FLIGHT][PACK_SIZE];
        read(values, source, locations, layout.within_pack.stride);
#pragma unroll
        for (int b = 0; b < PACKS_IN_FLIGHT; b++) {
#pragma unroll
            for (int i = 0; i < PACK_SIZE; i++) {
                if (i < locations[b].filled)
                    states[i] = reducer.accumulate(states[i], values[b][i],
                                                   locations[b].place + i * position_step);
            }
        }
    }
}

/* The first pass. If lines are split, it leaves their states in `partials`: [outputs, splits]. */
template <typename Reducer, typename State = typename Reducer::State>
__global__ void __launch_bounds__(BLOCK_SIZE)
    reduce_lines(const Reducer reducer, const Source source, const ReduceLayout layout,
                 const LineGroups groups, State *partials) {
    const auto combine = [&](State a, State b) { return reducer.combine(a, b); };
    const int outputs = layout.packs_outputs ? PACK_SIZE : 1;
    const int64_t tile = groups.per_block();
    for (int64_t first = blockIdx.x * tile; first < layout.kept.count; first += gridDim.x * tile) {
        const Location line = layout.locate(layout.kept, first + groups.group());
        State states[PACK_SIZE];
#pragma unroll
        for (int i = 0; i < PACK_SIZE; i++) {
            const int output = layout.packs_outputs && i < line.filled ? i : 0;
            states[i] = reducer.start(source, line.offset + output * layout.within_pack.stride);
        }
        accumulate_share(states, reducer, source, layout, groups, line);
        if (!layout.packs_outputs)
            states[0] = combine(combine(states[0], states[1]), combine(states[2], states[3]));
#pragma unroll 1
        for (int i = 0; i < outputs; i++) {
            const State state = groups.all_reduce(states[0], combine);
            /* Indexing by i would move the states out of their registers. */
#pragma unroll
            for (int next = 1; next < PACK_SIZE; next++)
                states[next - 1] = states[next];
            if (groups.rank() != 0 || i >= line.filled)
                continue;
            const int64_t output = line.place + i * layout.within_pack.place_stride;
            if (partials)
                partials[output * groups.splits + blockIdx.y] = state;
            else
                reducer.finish(state, output);
        }
    }
}

/* The second pass. A group must have no more threads than there are splits. */
template <typename Reducer, typename State = typename Reducer::State>
__global__ void __launch_bounds__(BLOCK_SIZE)
    combine_splits(const Reducer reducer, const State *partials, int64_t outputs, int splits,
                   const LineGroups groups) {
    const auto combine = [&](State a, State b) { return reducer.combine(a, b); };
    const int64_t tile = groups.per_block();
    for (int64_t first = blockIdx.x * tile; first < outputs; first += gridDim.x * tile) {
        const int64_t output = first + groups.group();
        const State *own = partials + (output < outputs ? output : 0) * splits;
        State state = own[groups.rank()];
#pragma unroll 1
        for (int split = groups.rank() + groups.size; split < splits; split += groups.size)
            state = combine(state, own[split]);
        state = groups.all_reduce(state, combine);
        if (groups.rank() == 0 && output < outputs)
            reducer.finish(state, output);
    }
}

template <typename Reducer>
c10l_status reduce(const c10l_plan *plan, const c10l_tensor *input, const Reducer &reducer) {
    using State = typename Reducer::State;
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    constexpr bool READS_FLOATS = std::is_same_v<typename Reducer::Value, float>;
    if (!(READS_FLOATS ? is_float(dtype) : is_castable(dtype)))
        return C10L_DECLINED;
    ReduceLayout layout;
    CUDA_TRY(lay_out(&layout, input, plan->reduced_dims, Reducer::WANTS_POSITIONS));
    const Source source = {c10l_numel(input) > 0 ? c10l_data(input) : nullptr, dtype,
                           static_cast<int>(c10l_dtype_size(dtype)),
                           has_aligned_packs(layout, input)};
    const int64_t lines = layout.kept.count;
    const LineGroups groups =
        line_groups_for(lines, ceil_div(layout.reduced.count, PACKS_IN_FLIGHT), layout.is_along);
    const int64_t outputs = c10l_numel(plan->outputs[0]);
    const Owned scratch(scratch_if<State>(groups.splits > 1, plan, outputs * groups.splits));
    CUDA_TRY(scratch.status());
    State *partials = data_of<State>(scratch);
    CUDA_TRY(launch(plan, reduce_lines<Reducer>, grid_for(plan, lines, groups), BLOCK_SIZE, reducer,
                    source, layout, groups, partials));
    if (!partials)
        return C10L_OK;
    LineGroups combiners = line_groups_for(outputs, groups.splits / 2, true);
    combiners.splits = 1;
    MODULE_ASSERT(combiners.size <= groups.splits);
    return launch(plan, combine_splits<Reducer>, grid_for(plan, outputs, combiners), BLOCK_SIZE,
                  reducer, partials, outputs, groups.splits, combiners);
}

} // namespace
