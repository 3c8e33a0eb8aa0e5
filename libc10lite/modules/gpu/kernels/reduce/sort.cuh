/* sort and topk, which both write the first k elements of each line in order. NaN is the largest,
 * the zeros are equal, and ties keep their order. */
#pragma once

#include "device/bits.cuh"
#include "device/byte_walk.cuh"
#include "device/key_sort.cuh"
#include "device/registration.cuh"

namespace {

/* The bits of a float or a double, as a number that has their order. */
template <typename Word, typename Real> __device__ Word ordered_bits(Real value) {
    constexpr Word SIGN = Word{1} << (8 * sizeof(Word) - 1);
    Word bits;
    memcpy(&bits, &value, sizeof bits);
    if (value != value)
        return ~Word{0};
    return value < 0 ? ~bits : bits | SIGN;
}

/* A key is an element's rank above its position. That takes 64 bits for elements of up to 32, and
 * else 128. */
template <typename K> struct SortedElements {
    using Key = K;
    const char *data;
    ByteWalk lines; /* `to` counts elements of the outputs, and `from` bytes of the input */
    int64_t step;   /* along a line of the input */
    c10l_dtype dtype;
    int item_size;
    bool descending;

    __device__ Bits element(Offsets line, int64_t position) const {
        return load_bits(data + line.from + position * step, item_size);
    }

    __device__ auto rank_of(uint64_t bits) const {
        if constexpr (sizeof(Key) > sizeof(uint64_t)) {
            if (dtype == C10L_FLOAT64)
                return ordered_bits<uint64_t>(double_from_bits(bits));
            return bits ^ uint64_t{dtype == C10L_INT64} << 63;
        } else {
            if (is_float(dtype))
                return ordered_bits<uint32_t>(decode<float>(bits, dtype));
            return static_cast<uint32_t>(decode<int64_t>(bits, dtype)) ^
                   uint32_t { dtype != C10L_UINT32 } << 31;
        }
    }

    __device__ Key key_at(int64_t line, int64_t position) const {
        const auto rank = rank_of(element(lines.at(line), position).element());
        return Key{descending ? ~rank : rank} << 32 | static_cast<Key>(position);
    }
};

struct SortResults {
    char *values;
    int64_t *indices;
    int64_t step; /* along a line, in elements */
};

template <typename Key>
__global__ void write_in_order(const SortResults results, const Key *keys,
                               const SortedElements<Key> input, const SortedLines lines) {
    for (int64_t i = grid_thread(); i < lines.count * lines.kept; i += grid_stride()) {
        const int64_t line = i / lines.kept, rank = i - line * lines.kept;
        const Offsets start = input.lines.at(line);
        const int64_t position = position_of(keys[line * lines.length + rank]);
        const int64_t at = start.to + rank * results.step;
        store_bits(results.values + at * input.item_size, input.item_size,
                   input.element(start, position));
        results.indices[at] = position;
    }
}

template <typename Key>
c10l_status sort_with_keys(const c10l_plan *plan, const c10l_tensor *self, int64_t dim,
                           bool descending) {
    const c10l_tensor *values = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(self);
    ByteWalk starts(1, {});
    for (int64_t d = c10l_dim(self) - 1; d >= 0; d--) {
        if (d != dim)
            starts.add(c10l_size(self, d), {c10l_stride(values, d), byte_stride(self, d), 0});
    }
    starts.drop_leading_unit_dim();
    const Extent line = extent_of(self, dim), kept = extent_of(values, dim);
    if (starts.has_too_many_dims || line.size > MAX_SORTED)
        return C10L_DECLINED;
    const int item_size = static_cast<int>(c10l_dtype_size(dtype));
    const SortedElements<Key> input = {data_of<char>(self), starts,    line.stride, dtype,
                                       item_size,           descending};
    const SortedLines lines = {starts.count, line.size, kept.size};
    const Owned scratch(new_sort_scratch<Key>(plan, lines));
    CUDA_TRY(scratch.status());
    const Key *keys;
    CUDA_TRY(sort_keys(plan, input, lines, scratch, &keys));
    const SortResults results = {data_of<char>(values), data_of<int64_t>(plan->outputs[1]),
                                 kept.stride / item_size};
    return launch(plan, write_in_order<Key>, blocks_for(plan, c10l_numel(values), BLOCK_SIZE),
                  BLOCK_SIZE, results, keys, input, lines);
}

c10l_status sort_lines(const c10l_plan *plan, const c10l_tensor *self, int64_t dim,
                       bool descending) {
    const c10l_dtype dtype = c10l_tensor_dtype(self);
    if (!is_castable(dtype))
        return C10L_DECLINED;
    return c10l_dtype_size(dtype) > 4 ? sort_with_keys<__uint128_t>(plan, self, dim, descending)
                                      : sort_with_keys<uint64_t>(plan, self, dim, descending);
}

c10l_status sort(const c10l_plan *plan, const c10l_sort_args *args) {
    return sort_lines(plan, args->self, args->dim, args->descending);
}

c10l_status topk(const c10l_plan *plan, const c10l_topk_args *args) {
    return sort_lines(plan, args->self, args->dim, args->largest);
}

c10l_status register_sort() {
    return register_kernels({
        {"sort", untyped<sort>},
        {"topk", untyped<topk>},
    });
}

} // namespace
