/* A stable sort of indices, which brings together those that name one row. */
#pragma once

#include "device/index_check.cuh"
#include "device/key_sort.cuh"
#include "device/numbers.cuh"

namespace {

/* The row that an index names in the high half, and the index's position in the low one. */
using Key = uint64_t;

constexpr int64_t MAX_ROWS = INT32_MAX;
constexpr unsigned NO_ROW = UINT32_MAX; /* for padding and bad indices, which come last */

__device__ inline unsigned row_of(Key key) {
    return static_cast<unsigned>(key >> 32);
}

struct Indices {
    using Key = ::Key;
    const void *data;
    c10l_dtype dtype;
    int64_t rows;
    int64_t padding;
    IndexCheck check;

    __device__ Key key_at(int64_t, int64_t position) const {
        const int64_t row = load_index(data, dtype, position);
        const bool counts = check.accepts(row, rows) && row != padding;
        return (counts ? static_cast<Key>(row) : NO_ROW) << 32 | static_cast<Key>(position);
    }
};

struct Destinations {
    const char *op;
    c10l_tensor *index;
    int64_t rows;
    int64_t padding; /* a row to leave out, or -1 */

    bool fit_in_keys() const {
        return is_index(c10l_tensor_dtype(index)) && rows <= MAX_ROWS &&
               c10l_numel(index) <= MAX_SORTED;
    }
};

/* For at least one index. Calls `body(keys, count)`, while the sorted keys last. */
template <typename Body>
c10l_status with_sorted_keys(const c10l_plan *plan, const Destinations &destinations,
                             const Body &body) {
    MODULE_ASSERT(destinations.fit_in_keys());
    const c10l_dtype dtype = c10l_tensor_dtype(destinations.index);
    const int64_t count = c10l_numel(destinations.index);
    const SortedLines line = {1, count, count};
    const Owned index(c10l_plan_contiguous(destinations.index, dtype));
    const Owned scratch(new_sort_scratch<Key>(plan, line));
    CUDA_TRY(status_of({index, scratch}));
    Indices indices = {data_of(index), dtype, destinations.rows, destinations.padding, {}};
    CUDA_TRY(make_index_check(plan, destinations.op, &indices.check));
    const Key *keys;
    CUDA_TRY(sort_keys(plan, indices, line, scratch, &keys));
    return body(keys, count);
}

} // namespace
