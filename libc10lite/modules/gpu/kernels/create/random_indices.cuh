/* randperm and multinomial, which give the CPU's choices for a seed. */
#pragma once

#include "device/key_sort.cuh"
#include "kernels/create/random.cuh"

#include <float.h>

namespace {

/* Step i of the CPU's shuffle moves the number at a random place, from 0 to i, to place i, and
 * puts i where that was. A key is the place above the step. */
struct ShuffleSteps {
    using Key = uint64_t;
    c10l_generator_state state;

    __device__ uint64_t place_of(uint64_t step) const {
        return c10l_integer_below(step + 1, RandomPair(state, step).words, state, step);
    }
    __device__ Key key_at(int64_t, int64_t step) const {
        return place_of(step) << 32 | static_cast<Key>(step);
    }
};

/* A place holds the last step that chose it. If none did, it holds what its own step moved there,
 * which is found in the same way. Such a chain has about log n links at most. */
__global__ void trace_shuffle(const Samples numbers, const uint64_t *keys,
                              const ShuffleSteps steps) {
    const auto count = static_cast<unsigned>(numbers.count);
    for (int64_t i = grid_thread(); i < numbers.count; i += grid_stride()) {
        uint64_t place = i, before = count;
        unsigned earlier = count_below(keys, count, place << 32 | before);
        while (earlier == 0 || keys[earlier - 1] >> 32 != place) {
            before = place;
            place = steps.place_of(place);
            earlier = count_below(keys, count, place << 32 | before);
        }
        numbers.store(i, int64_t{position_of(keys[earlier - 1])});
    }
}

c10l_status randperm(const c10l_plan *plan, const c10l_randperm_args *args) {
    if (!is_castable(plan->dtype) || args->n > MAX_SORTED)
        return C10L_DECLINED;
    const SortedLines line = {1, args->n, args->n};
    const Owned scratch(new_sort_scratch<uint64_t>(plan, line));
    CUDA_TRY(scratch.status());
    return with_draw(args->generator, [&](c10l_generator_state state) {
        const ShuffleSteps steps = {state};
        const uint64_t *keys;
        CUDA_TRY(sort_keys(plan, steps, line, scratch, &keys));
        return launch(plan, trace_shuffle, blocks_for(plan, args->n, BLOCK_SIZE), BLOCK_SIZE,
                      Samples::of(plan->outputs[0]), keys, steps);
    });
}

/* One block takes a row, which may be a whole vocabulary, so it may be the largest there is. */
constexpr int MAX_TREE_THREADS = 1024;

struct Multinomial {
    const void *weights;
    c10l_dtype dtype;
    int64_t rows, categories, samples;
    bool replacement;
    c10l_generator_state state = {};
    ValueCheck check = {};

    __device__ float weight(int64_t row, int64_t category) const {
        return load_float(weights, dtype, row * categories + category);
    }

    /* The sum tree of c10l_find_leaf, level by level. A bad weight counts as 0. */
    __device__ void build_tree(double *tree, int64_t row) const {
        __syncthreads(); /* the previous row's may still be in use */
        for (int64_t i = threadIdx.x; i < categories; i += blockDim.x) {
            const float value = weight(row, i);
            const bool is_valid = value >= 0 && value <= FLT_MAX;
            check.require(is_valid, row * categories + i);
            tree[categories + i] = is_valid ? value : 0;
        }
        __syncthreads();
        for (int64_t end = categories; end > 1; end = (end + 1) / 2) {
            for (int64_t node = (end + 1) / 2 + threadIdx.x; node < end; node += blockDim.x)
                tree[node] = tree[2 * node] + tree[2 * node + 1];
            __syncthreads();
        }
    }

    __device__ int64_t choose_leaf(const double *tree, int64_t row, int64_t sample) const {
        const RandomPair pair(state, row * samples + sample);
        return c10l_find_leaf(tree, categories, c10l_fraction_f64(pair.words));
    }

    /* As in PyTorch, categories of no weight follow once the others have run out. */
    __device__ void choose_distinct(int64_t *chosen, double *tree, int64_t row) const {
        int64_t i = 0;
        for (; i < samples && tree[1] > 0; i++) {
            const int64_t leaf = choose_leaf(tree, row, i);
            chosen[i] = leaf - categories;
            c10l_remove_leaf(tree, leaf);
        }
        for (int64_t category = 0; i < samples && category < categories; category++) {
            const float value = weight(row, category);
            if (!(value > 0 && value <= FLT_MAX))
                chosen[i++] = category;
        }
    }
};

/* Each block has a tree in `trees`. Without replacement each choice changes it, so one thread makes
 * them all. */
__global__ void __launch_bounds__(MAX_TREE_THREADS)
    choose_categories(int64_t *chosen, double *trees, const Multinomial job) {
    double *tree = trees + 2 * job.categories * blockIdx.x;
    for (int64_t row = blockIdx.x; row < job.rows; row += gridDim.x) {
        job.build_tree(tree, row);
        int64_t *of_row = chosen + row * job.samples;
        if (threadIdx.x == 0)
            job.check.require(tree[1] > 0, row * job.categories);
        if (job.replacement) {
            for (int64_t i = threadIdx.x; i < job.samples; i += blockDim.x)
                of_row[i] = job.choose_leaf(tree, row, i) - job.categories;
        } else if (threadIdx.x == 0) {
            job.choose_distinct(of_row, tree, row);
        }
    }
}

c10l_status multinomial(const c10l_plan *plan, const c10l_multinomial_args *args) {
    constexpr int64_t MOST_LEAVES = 1 << 24; /* of all trees, which then take 256 MiB */
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const int64_t categories = c10l_size(args->self, c10l_dim(args->self) - 1);
    const int64_t rows = c10l_numel(args->self) / categories;
    const int64_t most_trees = ceil_div(MOST_LEAVES, categories);
    const unsigned blocks = blocks_for(plan, rows < most_trees ? rows : most_trees);
    const Owned weights(c10l_plan_contiguous(args->self, plan->dtype));
    const Owned trees(scratch_if<double>(true, plan, 2 * categories * blocks));
    CUDA_TRY(status_of({weights, trees}));
    Multinomial job = {data_of(weights), plan->dtype,       rows,
                       categories,       args->num_samples, args->replacement};
    CUDA_TRY(make_value_check(
        plan, "multinomial (a row's weights must be finite, at least 0 and not all 0)",
        &job.check));
    const int64_t tasks = categories > job.samples ? categories : job.samples;
    const int threads = power_of_two_for(tasks < WARP_SIZE ? WARP_SIZE : tasks, MAX_TREE_THREADS);
    return with_draw(args->generator, [&](c10l_generator_state state) {
        job.state = state;
        return launch(plan, choose_categories, blocks, threads, data_of<int64_t>(plan->outputs[0]),
                      data_of<double>(trees), job);
    });
}

c10l_status register_random_indices() {
    return register_kernels({
        {"multinomial", untyped<multinomial>},
        {"randperm", untyped<randperm>},
    });
}

} // namespace
