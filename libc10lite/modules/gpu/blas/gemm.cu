/* Our own matrix product: a tiled GEMM with register blocking and split-K.
 *
 * A block computes a TILE x TILE tile of the result, from panels of a and b in shared memory. Each
 * thread keeps a THREAD_TILE x THREAD_TILE part of that in registers. Sums are floats, or for the
 * integer dtypes wrap in 64 bits. */
#include "blas/gemm.h"
#include "device/numbers.cuh"
#include "device/tensors.cuh"

#include <string.h>
#include <type_traits>

/* Larger tiles load each element fewer times, but take more registers and leave more threads idle
 * in a small product. Four floats are one 16-byte read of shared memory. */
constexpr int TILE = 64;
constexpr int THREAD_TILE = 4;
constexpr int PANEL_DEPTH = 16; /* the depth that is multiplied between two barriers */
constexpr int THREADS_ACROSS = TILE / THREAD_TILE;
constexpr int GEMM_THREADS = THREADS_ACROSS * THREADS_ACROSS;
constexpr int LOADS_PER_THREAD = TILE * PANEL_DEPTH / GEMM_THREADS;

namespace {

/* How the work is cut into tasks. It follows from the sizes alone, and so do the result's bits. */
struct Tiling {
    int64_t across;
    int64_t down;
    int64_t splits; /* of the depth */
    int64_t split_depth;
};

template <typename Sum> using RawBits = std::conditional_t<sizeof(Sum) == 4, uint32_t, uint64_t>;

template <typename Sum> struct alignas(16) Fragment {
    Sum items[THREAD_TILE];
};

/* A row of a panel is padded by one fragment, against bank conflicts between the stores of a line.
 */
template <typename Sum> using Panel = Fragment<Sum>[PANEL_DEPTH][THREADS_ACROSS + 1];

} // namespace

/* Loading is kept apart from decoding, since a thread waits for a load only where it uses it. */
static __device__ void load(uint32_t &bits, const char *data, c10l_dtype dtype, int64_t at) {
    bits = dtype == C10L_FLOAT32 ? reinterpret_cast<const uint32_t *>(data)[at]
                                 : reinterpret_cast<const uint16_t *>(data)[at];
}

/* It does not extend the sign, which cannot affect the low bits that are stored. */
static __device__ void load(uint64_t &bits, const char *data, c10l_dtype dtype, int64_t at) {
    if (dtype == C10L_INT64)
        bits = reinterpret_cast<const uint64_t *>(data)[at];
    else if (dtype == C10L_INT32)
        bits = reinterpret_cast<const uint32_t *>(data)[at];
    else if (dtype == C10L_INT16)
        bits = reinterpret_cast<const uint16_t *>(data)[at];
    else
        bits = reinterpret_cast<const uint8_t *>(data)[at];
}

static __device__ float decode(uint32_t bits, c10l_dtype dtype) {
    if (dtype == C10L_FLOAT16)
        return widen(half_from_bits(static_cast<uint16_t>(bits)));
    bits <<= dtype == C10L_BFLOAT16 ? 16 : 0;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static __device__ uint64_t decode(uint64_t bits, c10l_dtype) {
    return bits;
}

static __device__ void store(char *data, c10l_dtype dtype, int64_t at, float value) {
    store_float(data, dtype, at, value);
}

static __device__ void store(char *data, c10l_dtype dtype, int64_t at, uint64_t value) {
    store_integer(data, dtype, at, value);
}

static __device__ float multiply_add(float a, float b, float sum) {
    return fmaf(a, b, sum);
}

static __device__ uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t sum) {
    return a * b + sum;
}

static __device__ float scaled(float value, cuda_coefficient factor) {
    return value * factor.real;
}

static __device__ uint64_t scaled(uint64_t value, cuda_coefficient factor) {
    return value * static_cast<uint64_t>(factor.integer);
}

/* The epilogue: stores alpha * sum + beta * bias. */
template <typename Sum>
static __device__ void finish(const cuda_gemm &gemm, int64_t matrix, int64_t row, int64_t column,
                              Sum sum) {
    const c10l_dtype dtype = gemm.has_wide_result ? C10L_FLOAT32 : gemm.dtype;
    sum = scaled(sum, gemm.alpha);
    if (gemm.bias.data) {
        RawBits<Sum> bias;
        load(bias, gemm.bias.data, dtype,
             matrix * gemm.bias.batch_stride + row * gemm.bias.row_stride +
                 column * gemm.bias.column_stride);
        sum += scaled(decode(bias, dtype), gemm.beta);
    }
    store(gemm.result.data, dtype, matrix * gemm.result.batch_stride + row * gemm.columns + column,
          sum);
}

namespace {

/* Does one thread's part in bringing the panels of a or b to shared memory. A line is a row of a or
 * a column of b. Neighbouring threads read along the dimension with the smaller stride, so that
 * their loads coalesce. */
template <typename Sum> class PanelLoader {
  public:
    __device__ PanelLoader(const char *data, int64_t start, int64_t lines, int64_t line_stride,
                           int64_t depth_stride)
        : data_(data), lines_(lines < TILE ? static_cast<int>(lines) : TILE),
          advance_(PANEL_DEPTH * depth_stride) {
        const int thread = static_cast<int>(threadIdx.x);
        const bool along_depth = lines == 1 || depth_stride < line_stride;
        line_ = along_depth ? thread / PANEL_DEPTH : thread % TILE;
        k_ = along_depth ? thread % PANEL_DEPTH : thread / TILE;
        line_gap_ = along_depth ? GEMM_THREADS / PANEL_DEPTH : 0;
        k_gap_ = along_depth ? 0 : GEMM_THREADS / TILE;
        at_ = start + line_ * line_stride + k_ * depth_stride;
        gap_ = line_gap_ * line_stride + k_gap_ * depth_stride;
    }

    /* Reads the next panel into registers, with zeros past the factor's edges. */
    __device__ void fetch(c10l_dtype dtype, int64_t depth_left) {
#pragma unroll
        for (int i = 0; i < LOADS_PER_THREAD; i++) {
            fetched_[i] = 0;
            if (line_ + i * line_gap_ < lines_ && k_ + i * k_gap_ < depth_left)
                load(fetched_[i], data_, dtype, at_ + i * gap_);
        }
        at_ += advance_;
    }

    __device__ void store_to(Panel<Sum> &panel, c10l_dtype dtype) const {
#pragma unroll
        for (int i = 0; i < LOADS_PER_THREAD; i++) {
            const auto line = static_cast<unsigned>(line_ + i * line_gap_);
            panel[k_ + i * k_gap_][line / THREAD_TILE].items[line % THREAD_TILE] =
                decode(fetched_[i], dtype);
        }
    }

  private:
    const char *data_;
    int lines_;
    int64_t advance_;
    int line_, k_, line_gap_, k_gap_;
    int64_t at_, gap_;
    RawBits<Sum> fetched_[LOADS_PER_THREAD];
};

} // namespace

/* Adds up the thread's part of the tile at `row` and `column`, over one split of the depth. */
template <typename Sum>
static __device__ void sum_thread_tile(const cuda_gemm &gemm, int64_t matrix, int64_t row,
                                       int64_t column, int64_t start, int64_t depth, bool is_inside,
                                       Sum (&sums)[THREAD_TILE][THREAD_TILE]) {
    __shared__ Panel<Sum> a_panel, b_panel;
    const cuda_matrices &a = gemm.a, &b = gemm.b;
    PanelLoader<Sum> a_loader(
        a.data, matrix * a.batch_stride + row * a.row_stride + start * a.column_stride,
        gemm.rows - row, a.row_stride, a.column_stride);
    PanelLoader<Sum> b_loader(
        b.data, matrix * b.batch_stride + column * b.column_stride + start * b.row_stride,
        gemm.columns - column, b.column_stride, b.row_stride);
    a_loader.fetch(gemm.dtype, depth);
    b_loader.fetch(gemm.dtype, depth);
    for (; depth > 0; depth -= PANEL_DEPTH) {
        a_loader.store_to(a_panel, gemm.dtype);
        b_loader.store_to(b_panel, gemm.dtype);
        __syncthreads();
        /* Double buffering: the next panels are loaded into registers while these are multiplied.
         */
        a_loader.fetch(gemm.dtype, depth - PANEL_DEPTH);
        b_loader.fetch(gemm.dtype, depth - PANEL_DEPTH);
        if (is_inside) {
            [[maybe_unused]] constexpr int UNROLLED =
                sizeof(Sum) == sizeof(float) ? PANEL_DEPTH : 1;
#pragma unroll UNROLLED
            for (int k = 0; k < PANEL_DEPTH; k++) {
                const Fragment<Sum> left = a_panel[k][threadIdx.x / THREADS_ACROSS];
                const Fragment<Sum> right = b_panel[k][threadIdx.x % THREADS_ACROSS];
#pragma unroll
                for (int i = 0; i < THREAD_TILE * THREAD_TILE; i++) {
                    Sum &sum = sums[i / THREAD_TILE][i % THREAD_TILE];
                    sum = multiply_add(left.items[i / THREAD_TILE], right.items[i % THREAD_TILE],
                                       sum);
                }
            }
        }
        __syncthreads();
    }
}

/* With several splits, it leaves their sums in `partial_sums`: [splits, batch, rows, columns]. */
template <typename Sum>
static __global__ void __launch_bounds__(GEMM_THREADS)
    multiply_tiles(const cuda_gemm gemm, const Tiling tiling, Sum *partial_sums) {
    const int64_t tiles = tiling.across * tiling.down;
    for (int64_t task = blockIdx.x; task < tiling.splits * gemm.batch * tiles; task += gridDim.x) {
        const int64_t layer = task / tiles;
        const int64_t matrix = layer % gemm.batch;
        const int64_t start = layer / gemm.batch * tiling.split_depth;
        const int64_t depth =
            gemm.depth - start < tiling.split_depth ? gemm.depth - start : tiling.split_depth;
        const int64_t tile_row = task % tiles / tiling.across * TILE;
        const int64_t tile_column = task % tiles % tiling.across * TILE;
        const int64_t row = tile_row + threadIdx.x / THREADS_ACROSS * THREAD_TILE;
        const int64_t column = tile_column + threadIdx.x % THREADS_ACROSS * THREAD_TILE;

        Sum sums[THREAD_TILE][THREAD_TILE] = {};
        sum_thread_tile(gemm, matrix, tile_row, tile_column, start, depth,
                        row < gemm.rows && column < gemm.columns, sums);
#pragma unroll
        for (int i = 0; i < THREAD_TILE * THREAD_TILE; i++) {
            const int64_t own_row = row + i / THREAD_TILE, own_column = column + i % THREAD_TILE;
            if (own_row >= gemm.rows || own_column >= gemm.columns)
                continue;
            const Sum sum = sums[i / THREAD_TILE][i % THREAD_TILE];
            if (partial_sums)
                partial_sums[(layer * gemm.rows + own_row) * gemm.columns + own_column] = sum;
            else
                finish(gemm, matrix, own_row, own_column, sum);
        }
    }
}

/* Only a product of few tiles has splits, so 32 bits count its results. */
template <typename Sum>
static __global__ void add_splits(const cuda_gemm gemm, int64_t splits, const Sum *partial_sums) {
    const auto rows = static_cast<unsigned>(gemm.rows);
    const auto columns = static_cast<unsigned>(gemm.columns);
    const int64_t count = gemm.batch * gemm.rows * gemm.columns;
    for (int64_t i = grid_thread(); i < count; i += grid_stride()) {
        Sum sum = 0;
        for (int64_t split = 0; split < splits; split++)
            sum += partial_sums[split * count + i];
        const auto at = static_cast<unsigned>(i);
        finish(gemm, at / columns / rows, at / columns % rows, at % columns, sum);
    }
}

/* Split-K: a deep product of few tiles is also cut along its depth. ENOUGH_TASKS gives each
 * multiprocessor of a large GPU a few blocks. A split is deep enough to outweigh the round trip of
 * its sums through memory. */
static Tiling tiling_of(const cuda_gemm &gemm) {
    constexpr int64_t ENOUGH_TASKS = 512, MIN_SPLIT_DEPTH = 512;
    Tiling tiling = {ceil_div(gemm.columns, TILE), ceil_div(gemm.rows, TILE), 1, gemm.depth};
    const int64_t wanted = ENOUGH_TASKS / (gemm.batch * tiling.down * tiling.across);
    const int64_t possible = gemm.depth / MIN_SPLIT_DEPTH;
    const int64_t splits = wanted < possible ? wanted : possible;
    if (splits > 1) {
        tiling.split_depth = ceil_div(gemm.depth, splits * PANEL_DEPTH) * PANEL_DEPTH;
        tiling.splits = ceil_div(gemm.depth, tiling.split_depth);
    }
    return tiling;
}

template <typename Sum>
static c10l_status multiply(const c10l_plan *plan, const cuda_gemm &gemm, c10l_dtype sum_dtype) {
    const Tiling tiling = tiling_of(gemm);
    const int64_t sizes[] = {tiling.splits, gemm.batch * gemm.rows * gemm.columns};
    const Owned scratch(tiling.splits > 1 ? c10l_plan_scratch(plan, sizes, 2, sum_dtype)
                                          : C10L_NONE);
    CUDA_TRY(scratch.status());
    Sum *partial_sums = data_of<Sum>(scratch);
    MODULE_ASSERT(!partial_sums || sizes[1] <= UINT32_MAX);
    CUDA_TRY(launch(plan, multiply_tiles<Sum>,
                    blocks_for(plan, tiling.splits * gemm.batch * tiling.down * tiling.across),
                    GEMM_THREADS, gemm, tiling, partial_sums));
    if (!partial_sums)
        return C10L_OK;
    return launch(plan, add_splits<Sum>, blocks_for(plan, sizes[1], GEMM_THREADS), GEMM_THREADS,
                  gemm, tiling.splits, partial_sums);
}

bool cuda_gemm_has_dtype(c10l_dtype dtype) {
    return is_float(dtype) || (is_arithmetic_integer(dtype) && dtype != C10L_BOOL);
}

c10l_status cuda_tiled_gemm(const c10l_plan *plan, const cuda_gemm *gemm) {
    MODULE_ASSERT(cuda_gemm_has_dtype(gemm->dtype));
    return is_float(gemm->dtype) ? multiply<float>(plan, *gemm, C10L_FLOAT32)
                                 : multiply<uint64_t>(plan, *gemm, C10L_INT64);
}
