/* bincount with no weights. Once the elements are sorted, a bin's count is the length of its run.
 * It is here, and not among the reductions, to share the sort of indices. */
#pragma once

#include "device/registration.cuh"
#include "kernels/index/index_sort.cuh"

namespace {

__global__ void measure_runs(int64_t *bins, int64_t size, const Key *keys, unsigned count) {
    for (int64_t bin = grid_thread(); bin < size; bin += grid_stride())
        bins[bin] = count_below(keys, count, static_cast<Key>(bin + 1) << 32) -
                    count_below(keys, count, static_cast<Key>(bin) << 32);
}

c10l_status bincount(const c10l_plan *plan, const c10l_bincount_sized_args *args) {
    const Destinations destinations = {"bincount", args->self, args->size, -1};
    if (args->weights != C10L_NONE || !destinations.fit_in_keys())
        return C10L_DECLINED;
    const auto measure = [&](const Key *keys, int64_t count) {
        return launch(plan, measure_runs, blocks_for(plan, args->size, BLOCK_SIZE), BLOCK_SIZE,
                      data_of<int64_t>(plan->outputs[0]), args->size, keys,
                      static_cast<unsigned>(count));
    };
    return c10l_numel(args->self) > 0 ? with_sorted_keys(plan, destinations, measure)
                                      : measure(nullptr, 0);
}

c10l_status register_bincount() {
    return register_kernels({
        {"bincount.sized", untyped<bincount>},
    });
}

} // namespace
