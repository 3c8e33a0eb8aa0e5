/* Where the elements of a reduction lie. They are read in packs, along the dimension that is
 * innermost in memory: a pack is part of one output's elements, or one element each of several. */
#pragma once

#include "device/launch.cuh"

#include <algorithm>

namespace {

constexpr int PACK = 4;
constexpr int MOST_AXES = 8;

/* A place is an index into the output for a kept axis, and for a reduced one a position in the
 * row-major order of the reduced dimensions. */
struct Axis {
    int64_t size;
    int64_t stride; /* in elements */
    int64_t place_stride;
};

/* The kept axes or the reduced ones, innermost first. */
struct Side {
    int first;
    int last;
    int64_t count;
    int64_t packed_length; /* of the first axis, in elements, if that is the packed one */
};

struct Spot {
    int64_t offset;
    int64_t place;
    int filled; /* how much of the pack is within this side's bounds */
};

struct Layout {
    Axis axes[MOST_AXES + 1]; /* a side with none gets one of size 1 */
    Side kept;
    Side reduced;
    Axis within_pack;
    bool packs_outputs;
    bool is_along; /* the pack that is next in memory belongs to the same outputs */

    __device__ Spot locate(const Side &side, int64_t index) const {
        if (index >= side.count)
            return {};
        Spot spot = {};
        int64_t innermost = index;
#pragma unroll 1
        for (int d = side.first; d < side.last; d++) {
            const uint32_t size = static_cast<uint32_t>(axes[d].size);
            const uint32_t at = static_cast<uint32_t>(index) % size;
            index = static_cast<uint32_t>(index) / size;
            innermost = d == side.first ? at : innermost;
            spot.offset += at * axes[d].stride;
            spot.place += at * axes[d].place_stride;
        }
        const int64_t left = side.packed_length - innermost * PACK;
        return {spot.offset + index * axes[side.last].stride,
                spot.place + index * axes[side.last].place_stride,
                left < PACK ? static_cast<int>(left) : PACK};
    }
};

/* A broadcast axis counts as the outermost. */
inline bool is_inside(const Axis &a, const Axis &b) {
    return static_cast<uint64_t>(a.stride) - 1 < static_cast<uint64_t>(b.stride) - 1;
}

/* Gives the number of axes that the chosen dimensions make, sorted and merged. */
inline int gather_axes(Axis *axes, const c10l_tensor *input, uint64_t dims, bool has_places) {
    const int64_t *sizes = c10l_sizes(input);
    const int64_t *strides = c10l_strides(input);
    int count = 0;
    int64_t place_stride = has_places;
    for (int64_t d = c10l_dim(input) - 1; d >= 0; d--) {
        if (!(dims >> d & 1) || sizes[d] == 1)
            continue;
        const Axis axis = {sizes[d], strides[d], place_stride};
        if (axis.size == 0) {
            axes[0] = axis;
            return 1;
        }
        int at = count++;
        for (; at > 0 && is_inside(axis, axes[at - 1]); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
        place_stride *= axis.size;
    }
    if (count == 0)
        axes[count++] = {1, 0, 0};
    int last = 0;
    for (int d = 1; d < count; d++) {
        Axis &inner = axes[last];
        if (axes[d].stride == inner.stride * inner.size &&
            axes[d].place_stride == inner.place_stride * inner.size)
            inner.size *= axes[d].size;
        else
            axes[++last] = axes[d];
    }
    return last + 1;
}

/* Whether the next step in memory is along a reduced axis. */
inline bool is_reduced_inside(const Layout &layout) {
    const auto next_of = [&](const Side &side) {
        const bool is_spent = layout.axes[side.first].size <= 1 && side.first < side.last;
        return layout.axes[side.first + is_spent];
    };
    const Axis kept = next_of(layout.kept);
    const Axis reduced = next_of(layout.reduced);
    return kept.size == 1 || (reduced.size > 1 && is_inside(reduced, kept));
}

/* Declines too many axes, and a side of several whose count needs more than 32 bits. */
inline c10l_status lay_out(Layout *layout, const c10l_tensor *input, uint64_t reduced_dims,
                           bool wants_positions) {
    Axis axes[C10L_MAX_DIMS + 1];
    const int kept = gather_axes(axes, input, ~reduced_dims, true);
    const int all = kept + gather_axes(axes + kept, input, reduced_dims, wants_positions);
    if (all > MOST_AXES + 1)
        return C10L_DECLINED;
    *layout = {};
    std::copy_n(axes, all, layout->axes);
    layout->kept = {0, kept - 1, 1, INT64_MAX};
    layout->reduced = {kept, all - 1, 1, INT64_MAX};

    layout->packs_outputs = !is_reduced_inside(*layout);
    Side &packed_side = layout->packs_outputs ? layout->kept : layout->reduced;
    Axis &packed = layout->axes[packed_side.first];
    layout->within_pack = packed;
    packed_side.packed_length = packed.size;
    packed = {ceil_div(packed.size, PACK), packed.stride * PACK, packed.place_stride * PACK};
    layout->is_along = is_reduced_inside(*layout);

    for (Side *side : {&layout->kept, &layout->reduced}) {
        for (int d = side->first; d <= side->last; d++)
            side->count *= layout->axes[d].size;
        if (side->first < side->last && side->count > UINT32_MAX)
            return C10L_DECLINED;
    }
    return C10L_OK;
}

/* Whether one access can read any whole pack. */
inline bool has_aligned_packs(const Layout &layout, const c10l_tensor *input) {
    const uintptr_t bytes = PACK * c10l_dtype_size(c10l_tensor_dtype(input));
    bool is_aligned = reinterpret_cast<uintptr_t>(c10l_data(input)) % bytes == 0;
    for (int d = 0; d <= layout.reduced.last; d++)
        is_aligned &= layout.axes[d].stride % PACK == 0;
    return is_aligned && layout.within_pack.stride == 1;
}

} // namespace
