/* Running sums along the middle dimension of a contiguous [outer, length, inner] array, in double
 * or in uint64_t, as on the CPU.
 *
 * A block scans a chunk of some lines. Lines of several chunks take a pass for the chunks' totals,
 * a scan of those, and a second pass. The shape alone fixes the order of the sums. */
#pragma once

#include "device/bits.cuh"
#include "device/tensors.cuh"

#include <type_traits>

/* Neighbours that a thread adds in its registers. Eight floats are a sector of the cache. */
constexpr int SCAN_ITEMS = 8;

/* A dtype is one of is_float or float64 for sums in double, and else one of is_integral. */
struct ScanArray {
    char *data;
    c10l_dtype dtype;
    int item_size;

    static ScanArray of(const c10l_tensor *tensor) {
        const c10l_dtype dtype = c10l_tensor_dtype(tensor);
        return {data_of<char>(tensor), dtype, static_cast<int>(c10l_dtype_size(dtype))};
    }

    template <typename Number> __device__ Number load(int64_t at) const {
        const uint64_t bits = load_bits(data + at * item_size, item_size).element();
        if constexpr (std::is_integral_v<Number>)
            return decode<int64_t>(bits, dtype);
        else
            return dtype == C10L_FLOAT64 ? double_from_bits(bits) : decode<float>(bits, dtype);
    }

    __device__ void store(int64_t at, uint64_t value) const {
        store_integer(data, dtype, at, value);
    }
    __device__ void store(int64_t at, double value) const {
        if (dtype == C10L_FLOAT64)
            reinterpret_cast<double *>(data)[at] = value;
        else
            store_float(data, dtype, at, static_cast<float>(value));
    }
};

struct ScanShape {
    int64_t outer, length, inner;

    /* prefix_sums sets the rest. */
    int threads_along = 0; /* a line */
    int64_t chunks = 0;    /* of a line */
    int64_t tasks = 0;
};

/* With no `to.data` it only writes `totals`, which are [outer, chunks, inner]. Otherwise it reads
 * their running sums there, if there is more than one chunk. */
template <typename Number>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    scan_chunks(const ScanArray to, const ScanArray from, Number *totals, const ScanShape shape) {
    __shared__ Number partial[BLOCK_SIZE];
    /* Neighbouring threads take the dimension that is contiguous. */
    const int thread = static_cast<int>(threadIdx.x);
    const int lines = BLOCK_SIZE / shape.threads_along;
    const int step = shape.inner == 1 ? 1 : lines;
    const int along = thread / step % shape.threads_along;
    const int line_in_block = shape.inner == 1 ? thread / shape.threads_along : thread % lines;
    for (int64_t task = blockIdx.x; task < shape.tasks; task += gridDim.x) {
        const int64_t chunk = task % shape.chunks;
        const int64_t line = task / shape.chunks * lines + line_in_block;
        const int64_t outer = line / shape.inner, column = line % shape.inner;
        const int64_t first = (chunk * shape.threads_along + along) * SCAN_ITEMS;
        const bool has_line = outer < shape.outer;
        const int64_t count = has_line ? shape.length - first : 0;
        const int64_t start = (outer * shape.length + first) * shape.inner + column;
        Number sums[SCAN_ITEMS];
        Number sum = 0;
#pragma unroll
        for (int i = 0; i < SCAN_ITEMS; i++)
            sums[i] = sum += i < count ? from.load<Number>(start + i * shape.inner) : 0;

        __syncthreads(); /* the previous task may still be reading */
        partial[thread] = sum;
        __syncthreads();
        for (int distance = 1; distance < shape.threads_along; distance *= 2) {
            sum += along >= distance ? partial[thread - distance * step] : 0;
            __syncthreads();
            partial[thread] = sum;
            __syncthreads();
        }

        const int64_t total_at = (outer * shape.chunks + chunk) * shape.inner + column;
        if (!to.data) {
            if (has_line && along + 1 == shape.threads_along)
                totals[total_at] = sum;
            continue;
        }
        Number before = along > 0 ? partial[thread - step] : 0;
        before += has_line && chunk > 0 ? totals[total_at - shape.inner] : 0;
#pragma unroll
        for (int i = 0; i < SCAN_ITEMS; i++) {
            if (i < count)
                to.store(start + i * shape.inner, before + sums[i]);
        }
    }
}

/* For arrays that have elements. `to` may be `from`. */
template <typename Number>
c10l_status prefix_sums(const c10l_plan *plan, ScanArray to, ScanArray from, ScanShape shape) {
    shape.threads_along = power_of_two_for(ceil_div(shape.length, SCAN_ITEMS),
                                           BLOCK_SIZE / power_of_two_for(shape.inner, WARP_SIZE));
    shape.chunks = ceil_div(shape.length, int64_t{shape.threads_along} * SCAN_ITEMS);
    const int64_t lines = shape.outer * shape.inner;
    shape.tasks = ceil_div(lines, BLOCK_SIZE / shape.threads_along) * shape.chunks;
    const unsigned blocks = blocks_for(plan, shape.tasks);
    const Owned scratch(scratch_if<Number>(shape.chunks > 1, plan, lines * shape.chunks));
    CUDA_TRY(scratch.status());
    Number *totals = data_of<Number>(scratch);
    if (totals) {
        CUDA_TRY(launch(plan, scan_chunks<Number>, blocks, BLOCK_SIZE, ScanArray{}, from, totals,
                        shape));
        const ScanArray array = {data_of<char>(scratch),
                                 std::is_integral_v<Number> ? C10L_INT64 : C10L_FLOAT64,
                                 sizeof(Number)};
        CUDA_TRY(prefix_sums<Number>(plan, array, array, {shape.outer, shape.chunks, shape.inner}));
    }
    return launch(plan, scan_chunks<Number>, blocks, BLOCK_SIZE, to, from, totals, shape);
}
