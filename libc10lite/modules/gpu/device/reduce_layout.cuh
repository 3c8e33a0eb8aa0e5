/* Where the elements of a reduction lie. A thread reads a pack of neighbours along the dimension
 * that is innermost in memory. If that dimension is reduced, they belong to one output; if it is
 * kept, each belongs to another. */
#pragma once

#include "device/launch.cuh"

#include <algorithm>

namespace {

/* Elements of any dtype, since a thread keeps a state for each. Four floats are one 16-byte load.
 */
constexpr int PACK_SIZE = 4;
constexpr int MAX_AXES = 8; /* after merging; each enlarges the kernel's arguments */

/* Merged dimensions of the input. A place is an index into the output for a kept axis, and for a
 * reduced one a position in the row-major order of the reduced dimensions. */
struct Axis {
    int64_t size;
    int64_t stride; /* in elements */
    int64_t place_stride;
};

/* The kept axes or the reduced ones, innermost first. */
struct AxisRange {
    int first;
    int last;
    int64_t count;
    int64_t packed_length; /* of the first axis, in elements, if that is the packed one */
};

/* Of a pack. */
struct Location {
    int64_t offset;
    int64_t place;
    int filled; /* how many elements of the pack are within this range's bounds */
};

struct ReduceLayout {
    Axis axes[MAX_AXES + 1]; /* an empty range gets an axis of size 1 */
    AxisRange kept;
    AxisRange reduced;
    Axis within_pack;
    bool packs_outputs; /* the packed axis is a kept one */
    bool is_along;      /* the pack that is next in memory belongs to the same outputs */

    __device__ Location locate(const AxisRange &range, int64_t index) const {
        if (index >= range.count)
            return {};
        Location location = {};
        int64_t innermost = index;
#pragma unroll 1
        for (int d = range.first; d < range.last; d++) {
            const uint32_t size = static_cast<uint32_t>(axes[d].size);
            const uint32_t at = static_cast<uint32_t>(index) % size;
            index = static_cast<uint32_t>(index) / size;
            innermost = d == range.first ? at : innermost;
            location.offset += at * axes[d].stride;
            location.place += at * axes[d].place_stride;
        }
        const int64_t left = range.packed_length - innermost * PACK_SIZE;
        return {location.offset + index * axes[range.last].stride,
                location.place + index * axes[range.last].place_stride,
                left < PACK_SIZE ? static_cast<int>(left) : PACK_SIZE};
    }
};

/* Whether `a` has the smaller stride. A broadcast axis counts as the outermost. */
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
inline bool is_reduced_inside(const ReduceLayout &layout) {
    const auto innermost_of = [&](const AxisRange &range) {
        const bool is_exhausted = layout.axes[range.first].size <= 1 && range.first < range.last;
        return layout.axes[range.first + is_exhausted];
    };
    const Axis kept = innermost_of(layout.kept);
    const Axis reduced = innermost_of(layout.reduced);
    return kept.size == 1 || (reduced.size > 1 && is_inside(reduced, kept));
}

/* Declines too many axes, and a range of several axes whose count needs more than 32 bits. */
inline c10l_status lay_out(ReduceLayout *layout, const c10l_tensor *input, uint64_t reduced_dims,
                           bool wants_positions) {
    Axis axes[C10L_MAX_DIMS + 1];
    const int kept = gather_axes(axes, input, ~reduced_dims, true);
    const int all = kept + gather_axes(axes + kept, input, reduced_dims, wants_positions);
    if (all > MAX_AXES + 1)
        return C10L_DECLINED;
    *layout = {};
    std::copy_n(axes, all, layout->axes);
    layout->kept = {0, kept - 1, 1, INT64_MAX};
    layout->reduced = {kept, all - 1, 1, INT64_MAX};

    layout->packs_outputs = !is_reduced_inside(*layout);
    AxisRange &packed_range = layout->packs_outputs ? layout->kept : layout->reduced;
    Axis &packed = layout->axes[packed_range.first];
    layout->within_pack = packed;
    packed_range.packed_length = packed.size;
    packed = {ceil_div(packed.size, PACK_SIZE), packed.stride * PACK_SIZE,
              packed.place_stride * PACK_SIZE};
    layout->is_along = is_reduced_inside(*layout);

    for (AxisRange *range : {&layout->kept, &layout->reduced}) {
        for (int d = range->first; d <= range->last; d++)
            range->count *= layout->axes[d].size;
        if (range->first < range->last && range->count > UINT32_MAX)
            return C10L_DECLINED;
    }
    return C10L_OK;
}

/* Whether one access can read any whole pack. */
inline bool has_aligned_packs(const ReduceLayout &layout, const c10l_tensor *input) {
    const uintptr_t bytes = PACK_SIZE * c10l_dtype_size(c10l_tensor_dtype(input));
    bool is_aligned = reinterpret_cast<uintptr_t>(c10l_data(input)) % bytes == 0;
    for (int d = 0; d <= layout.reduced.last; d++)
        is_aligned &= layout.axes[d].stride % PACK_SIZE == 0;
    return is_aligned && layout.within_pack.stride == 1;
}

} // namespace
