/* Our own matrix product. A block takes a tile of the result through shared memory, and each thread
 * keeps a patch of it in registers. Sums are floats, or for the integer dtypes wrap in 64 bits. */
#include "blas/gemm.h"
#include "device/numbers.cuh"

#include <string.h>
#include <type_traits>

constexpr int TILE = 64;
constexpr int PATCH = 4;
constexpr int STEP = 16; /* of the depth, between barriers */
constexpr int PATCHES_ACROSS = TILE / PATCH;
constexpr int GEMM_THREADS = PATCHES_ACROSS * PATCHES_ACROSS;
constexpr int LOADS = TILE * STEP / GEMM_THREADS;

namespace {

/* How the work is cut into tasks. It follows from the sizes alone, and so do the result's bits. */
struct Tasks {
    int64_t across;
    int64_t down;
    int64_t parts; /* of the depth */
    int64_t part_depth;
};

template <typename Sum> using Bits = std::conditional_t<sizeof(Sum) == 4, uint32_t, uint64_t>;

template <typename Sum> struct alignas(16) Strip {
    Sum items[PATCH];
};

/* The strip to spare spreads the stores of one line over the banks. */
template <typename Sum> using Panel = Strip<Sum>[STEP][PATCHES_ACROSS + 1];

} // namespace

/* Loading is kept apart from decoding, since a thread waits for a load only where it uses it. */
static __device__ void load(uint32_t &bits, const char *data, c10l_dtype dtype, int64_t at) {
    bits = dtype == C10L_FLOAT32 ? reinterpret_cast<const uint32_t *>(data)[at]
                                 : reinterpret_cast<const uint16_t *>(data)[at];
}

/* An integer's sign would not reach the bits that are stored. */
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
        return widen(__half(__half_raw{static_cast<unsigned short>(bits)}));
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
    if (dtype == C10L_INT64)
        reinterpret_cast<uint64_t *>(data)[at] = value;
    else if (dtype == C10L_INT32)
        reinterpret_cast<uint32_t *>(data)[at] = static_cast<uint32_t>(value);
    else if (dtype == C10L_INT16)
        reinterpret_cast<uint16_t *>(data)[at] = static_cast<uint16_t>(value);
    else
        reinterpret_cast<uint8_t *>(data)[at] = static_cast<uint8_t>(value);
}

static __device__ float multiply_add(float a, float b, float sum) {
    return fmaf(a, b, sum);
}

static __device__ uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t sum) {
    return a * b + sum;
}

static __device__ float scaled(float value, cuda_factor factor) {
    return value * factor.real;
}

static __device__ uint64_t scaled(uint64_t value, cuda_factor factor) {
    return value * static_cast<uint64_t>(factor.integer);
}

template <typename Sum>
static __device__ void finish(const cuda_gemm &gemm, int64_t matrix, int64_t row, int64_t column,
                              Sum sum) {
    sum = scaled(sum, gemm.alpha);
    if (gemm.bias.data) {
        Bits<Sum> bias;
        load(bias, gemm.bias.data, gemm.dtype,
             row * gemm.bias.row_stride + column * gemm.bias.column_stride);
        sum += scaled(decode(bias, gemm.dtype), gemm.beta);
    }
    store(gemm.result.data, gemm.dtype,
          matrix * gemm.result.batch_stride + row * gemm.columns + column, sum);
}

namespace {

/* A thread's share in bringing a factor's panels to shared memory. A line is a row of a or a column
 * of b. Neighbouring threads read along whichever way is the denser in memory. */
template <typename Sum> class Reader {
  public:
    __device__ Reader(const char *data, int64_t start, int64_t lines, int64_t line_stride,
                      int64_t depth_stride)
        : data_(data), lines_(lines < TILE ? static_cast<int>(lines) : TILE),
          advance_(STEP * depth_stride) {
        const int thread = static_cast<int>(threadIdx.x);
        const bool along_depth = lines == 1 || depth_stride < line_stride;
        line_ = along_depth ? thread / STEP : thread % TILE;
        level_ = along_depth ? thread % STEP : thread / TILE;
        line_gap_ = along_depth ? GEMM_THREADS / STEP : 0;
        level_gap_ = along_depth ? 0 : GEMM_THREADS / TILE;
        at_ = start + line_ * line_stride + level_ * depth_stride;
        gap_ = line_gap_ * line_stride + level_gap_ * depth_stride;
    }

    /* Reads the next panel into registers, with zeros past the factor's edges. */
    __device__ void fetch(c10l_dtype dtype, int64_t depth_left) {
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            held_[i] = 0;
            if (line_ + i * line_gap_ < lines_ && level_ + i * level_gap_ < depth_left)
                load(held_[i], data_, dtype, at_ + i * gap_);
        }
        at_ += advance_;
    }

    __device__ void deliver(Panel<Sum> &panel, c10l_dtype dtype) const {
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            const auto line = static_cast<unsigned>(line_ + i * line_gap_);
            panel[level_ + i * level_gap_][line / PATCH].items[line % PATCH] =
                decode(held_[i], dtype);
        }
    }

  private:
    const char *data_;
    int lines_;
    int64_t advance_;
    int line_, level_, line_gap_, level_gap_;
    int64_t at_, gap_;
    Bits<Sum> held_[LOADS];
};

} // namespace

/* Adds up the thread's patch of the tile at `row` and `column`, over one part of the depth. */
template <typename Sum>
static __device__ void sum_patch(const cuda_gemm &gemm, int64_t matrix, int64_t row, int64_t column,
                                 int64_t start, int64_t depth, bool is_inside,
                                 Sum (&sums)[PATCH][PATCH]) {
    __shared__ Panel<Sum> a_panel, b_panel;
    const cuda_matrices &a = gemm.a, &b = gemm.b;
    Reader<Sum> a_reader(a.data,
                         matrix * a.batch_stride + row * a.row_stride + start * a.column_stride,
                         gemm.rows - row, a.row_stride, a.column_stride);
    Reader<Sum> b_reader(b.data,
                         matrix * b.batch_stride + column * b.column_stride + start * b.row_stride,
                         gemm.columns - column, b.column_stride, b.row_stride);
    a_reader.fetch(gemm.dtype, depth);
    b_reader.fetch(gemm.dtype, depth);
    for (; depth > 0; depth -= STEP) {
        a_reader.deliver(a_panel, gemm.dtype);
        b_reader.deliver(b_panel, gemm.dtype);
        __syncthreads();
        /* The next panels are on their way while these are multiplied. */
        a_reader.fetch(gemm.dtype, depth - STEP);
        b_reader.fetch(gemm.dtype, depth - STEP);
        if (is_inside) {
#pragma unroll(sizeof(Sum) == sizeof(float) ? STEP : 1)
            for (int level = 0; level < STEP; level++) {
                const Strip<Sum> left = a_panel[level][threadIdx.x / PATCHES_ACROSS];
                const Strip<Sum> right = b_panel[level][threadIdx.x % PATCHES_ACROSS];
#pragma unroll
                for (int i = 0; i < PATCH * PATCH; i++) {
                    Sum &sum = sums[i / PATCH][i % PATCH];
                    sum = multiply_add(left.items[i / PATCH], right.items[i % PATCH], sum);
                }
            }
        }
        __syncthreads();
    }
}

/* With several parts, it leaves their sums in `partial_sums`: [parts, batch, rows, columns]. */
template <typename Sum>
static __global__ void __launch_bounds__(GEMM_THREADS)
    multiply_tiles(const cuda_gemm gemm, const Tasks tasks, Sum *partial_sums) {
    const int64_t tiles = tasks.across * tasks.down;
    for (int64_t task = blockIdx.x; task < tasks.parts * gemm.batch * tiles; task += gridDim.x) {
        const int64_t layer = task / tiles;
        const int64_t matrix = layer % gemm.batch;
        const int64_t start = layer / gemm.batch * tasks.part_depth;
        const int64_t depth =
            gemm.depth - start < tasks.part_depth ? gemm.depth - start : tasks.part_depth;
        const int64_t tile_row = task % tiles / tasks.across * TILE;
        const int64_t tile_column = task % tiles % tasks.across * TILE;
        const int64_t row = tile_row + threadIdx.x / PATCHES_ACROSS * PATCH;
        const int64_t column = tile_column + threadIdx.x % PATCHES_ACROSS * PATCH;

        Sum sums[PATCH][PATCH] = {};
        sum_patch(gemm, matrix, tile_row, tile_column, start, depth,
                  row < gemm.rows && column < gemm.columns, sums);
#pragma unroll
        for (int i = 0; i < PATCH * PATCH; i++) {
            const int64_t own_row = row + i / PATCH, own_column = column + i % PATCH;
            if (own_row >= gemm.rows || own_column >= gemm.columns)
                continue;
            const Sum sum = sums[i / PATCH][i % PATCH];
            if (partial_sums)
                partial_sums[(layer * gemm.rows + own_row) * gemm.columns + own_column] = sum;
            else
                finish(gemm, matrix, own_row, own_column, sum);
        }
    }
}

/* Only a product of few tiles has parts, so 32 bits count its results. */
template <typename Sum>
static __global__ void add_parts(const cuda_gemm gemm, int64_t parts, const Sum *partial_sums) {
    const auto rows = static_cast<unsigned>(gemm.rows);
    const auto columns = static_cast<unsigned>(gemm.columns);
    const int64_t count = gemm.batch * gemm.rows * gemm.columns;
    for (int64_t i = first_task(); i < count; i += task_stride()) {
        Sum sum = 0;
        for (int64_t part = 0; part < parts; part++)
            sum += partial_sums[part * count + i];
        const auto at = static_cast<unsigned>(i);
        finish(gemm, at / columns / rows, at / columns % rows, at % columns, sum);
    }
}

/* A deep product of few tiles is also cut along its depth, to keep a large GPU busy. */
static Tasks cut(const cuda_gemm &gemm) {
    constexpr int64_t ENOUGH_TASKS = 512, LEAST_PART_DEPTH = 512;
    Tasks tasks = {ceil_div(gemm.columns, TILE), ceil_div(gemm.rows, TILE), 1, gemm.depth};
    const int64_t wanted = ENOUGH_TASKS / (gemm.batch * tasks.down * tasks.across);
    const int64_t possible = gemm.depth / LEAST_PART_DEPTH;
    const int64_t parts = wanted < possible ? wanted : possible;
    if (parts > 1) {
        tasks.part_depth = ceil_div(gemm.depth, parts * STEP) * STEP;
        tasks.parts = ceil_div(gemm.depth, tasks.part_depth);
    }
    return tasks;
}

template <typename Sum>
static c10l_status multiply(const c10l_plan *plan, const cuda_gemm &gemm, c10l_dtype sum_dtype) {
    const Tasks tasks = cut(gemm);
    const int64_t sizes[] = {tasks.parts, gemm.batch * gemm.rows * gemm.columns};
    const Owned scratch(tasks.parts > 1 ? c10l_plan_scratch(plan, sizes, 2, sum_dtype) : C10L_NONE);
    CUDA_TRY(scratch.status());
    Sum *partial_sums = data_of<Sum>(scratch);
    CUDA_TRY(launch(plan, multiply_tiles<Sum>,
                    blocks_for(plan, tasks.parts * gemm.batch * tasks.down * tasks.across),
                    GEMM_THREADS, gemm, tasks, partial_sums));
    if (!partial_sums)
        return C10L_OK;
    return launch(plan, add_parts<Sum>, blocks_for(plan, sizes[1], GEMM_THREADS), GEMM_THREADS,
                  gemm, tasks.parts, partial_sums);
}

c10l_status cuda_tiled_gemm(const c10l_plan *plan, const cuda_gemm *gemm) {
    return is_float(gemm->dtype) ? multiply<float>(plan, *gemm, C10L_FLOAT32)
                                 : multiply<uint64_t>(plan, *gemm, C10L_INT64);
}
