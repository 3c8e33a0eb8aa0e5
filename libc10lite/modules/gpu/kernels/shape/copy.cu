/* Filling, copying and casting. Within one dtype, every bit is kept. */
#include "device/bits.cuh"
#include "device/walk.cuh"
#include "kernels/pointwise/elementwise.h"

#include <string.h>

/* Both ends of a copy, with the bytes that one access moves at each. */
struct Ends {
    char *to;
    const char *from;
    c10l_dtype to_dtype;
    c10l_dtype from_dtype;
    int to_bytes;
    int from_bytes;

    Ends(const c10l_iter &piece, int lanes)
        : to(piece.data[0]), from(piece.data[1]), to_dtype(piece.dtypes[0]),
          from_dtype(piece.dtypes[1]),
          to_bytes(static_cast<int>(c10l_dtype_size(to_dtype)) * lanes),
          from_bytes(static_cast<int>(c10l_dtype_size(from_dtype)) * lanes) {
    }

    __device__ void store(int32_t offset, Bits bits) const {
        if (from_dtype != to_dtype)
            bits = Bits::of(converted(bits.element(), from_dtype, to_dtype));
        store_bits(to + offset, to_bytes, bits);
    }
};

static __global__ void __launch_bounds__(WALK_THREADS)
    fill_with(char *to, int bytes, const Bits pattern, const Walk<1> walk) {
    const uint32_t stride = gridDim.x * WALK_THREADS;
    for (uint32_t task = blockIdx.x * WALK_THREADS + threadIdx.x; task < walk.tasks;
         task += stride) {
        int32_t offsets[1];
        walk.locate(task, offsets);
        store_bits(to + offsets[0], bytes, pattern);
    }
}

static __global__ void __launch_bounds__(WALK_THREADS)
    copy_along(const Ends ends, const Walk<2> walk) {
    const uint32_t stride = gridDim.x * WALK_THREADS;
    for (uint32_t task = blockIdx.x * WALK_THREADS + threadIdx.x; task < walk.tasks;
         task += stride) {
        int32_t offsets[2];
        walk.locate(task, offsets);
        ends.store(offsets[0], load_bits(ends.from + offsets[1], ends.from_bytes));
    }
}

constexpr int TILE = WARP;
constexpr int TILE_PASSES = TILE * TILE / WALK_THREADS;

/* One of the two dimensions that are cut into tiles. */
struct Side {
    uint32_t size;
    int32_t to_stride;
    int32_t from_stride;
};

/* What the walk over tiles gives: two offsets, and the indices of the tile's first element. */
enum { TO, FROM, FIRST_COLUMN, FIRST_ROW };

/* The destination runs along the columns and the source along the rows. A warp reads a column of
 * a tile, and writes a row. */
static __global__ void __launch_bounds__(WALK_THREADS)
    copy_across(const Ends ends, const Side columns, const Side rows, const Walk<4> tiles) {
    __shared__ uint64_t tile[TILE][TILE + 1]; /* the padding spreads a column over the banks */
    const int lane = threadIdx.x % TILE;
    const int first_line = threadIdx.x / TILE * TILE_PASSES;
    for (uint32_t task = blockIdx.x; task < tiles.tasks; task += gridDim.x) {
        int32_t at[4];
        tiles.locate(task, at);
        const int width = static_cast<int>(columns.size) - at[FIRST_COLUMN];
        const int height = static_cast<int>(rows.size) - at[FIRST_ROW];
        Bits loaded[TILE_PASSES] = {};
#pragma unroll
        for (int pass = 0; pass < TILE_PASSES; pass++) {
            const int column = first_line + pass;
            if (column < width && lane < height) {
                const int32_t offset = column * columns.from_stride + lane * rows.from_stride;
                loaded[pass] = load_bits(ends.from + at[FROM] + offset, ends.from_bytes);
            }
        }
        __syncthreads(); /* the last tile may still be on its way out */
#pragma unroll
        for (int pass = 0; pass < TILE_PASSES; pass++)
            tile[first_line + pass][lane] = loaded[pass].element();
        __syncthreads();
#pragma unroll
        for (int pass = 0; pass < TILE_PASSES; pass++) {
            const int row = first_line + pass;
            if (row < height && lane < width)
                ends.store(at[TO] + row * rows.to_stride + lane * columns.to_stride,
                           Bits::of(tile[lane][row]));
        }
    }
}

/* The dimension along which the source runs, if tiles of it and dimension 0 pay, or else 0. */
static int crossing_dim(const c10l_iter &iter) {
    constexpr int64_t SHORTEST_SIDE = 8;
    int dim = 0;
    for (int d = 1; d < iter.ndim && iter.sizes[0] >= SHORTEST_SIDE; d++) {
        const int64_t stride = iter.strides[d][1];
        if (stride > 0 && stride < iter.strides[dim][1] && iter.sizes[d] >= SHORTEST_SIDE)
            dim = d;
    }
    return dim;
}

/* Makes a dimension count tiles, whose first indices go to the operand `index_at`. */
static Side cut_into_tiles(c10l_iter *iter, int dim, int index_at) {
    int64_t *strides = iter->strides[dim];
    const Side side = {static_cast<uint32_t>(iter->sizes[dim]), static_cast<int32_t>(strides[TO]),
                       static_cast<int32_t>(strides[FROM])};
    iter->sizes[dim] = ceil_div(iter->sizes[dim], TILE);
    strides[TO] *= TILE;
    strides[FROM] *= TILE;
    for (int d = 0; d < iter->ndim; d++)
        iter->strides[d][index_at] = d == dim ? TILE : 0;
    return side;
}

static c10l_status copy_piece(const c10l_plan *plan, const c10l_iter &piece) {
    if (const int dim = crossing_dim(piece)) {
        c10l_iter tiled = piece;
        tiled.operand_count = 4;
        const Side columns = cut_into_tiles(&tiled, 0, FIRST_COLUMN);
        const Side rows = cut_into_tiles(&tiled, dim, FIRST_ROW);
        const Walk<4> tiles(tiled, 1);
        return launch(plan, copy_across, blocks_for(plan, tiles.tasks), WALK_THREADS,
                      Ends(piece, 1), columns, rows, tiles);
    }
    const bool moves_runs = piece.dtypes[0] == piece.dtypes[1] && piece.strides[0][1] != 0;
    int most_lanes = moves_runs ? static_cast<int>(16 / c10l_dtype_size(piece.dtypes[0])) : 1;
    while (most_lanes > 1 && !has_packets(piece, most_lanes))
        most_lanes /= 2;
    return in_packets(piece, most_lanes, [&](const c10l_iter &part, int lanes) {
        const Walk<2> walk(part, lanes);
        return launch(plan, copy_along, blocks_for(plan, walk.tasks, WALK_THREADS), WALK_THREADS,
                      Ends(part, lanes), walk);
    });
}

/* Calls `body(iter, offset)` for the real and the imaginary parts of complex operands, which are
 * aligned as a part is, or else for the whole. */
template <typename Body> static c10l_status for_each_part(const c10l_iter &iter, const Body &body) {
    if (!c10l_dtype_is_complex(iter.dtypes[0]))
        return body(iter, 0);
    const int64_t size = c10l_dtype_size(iter.dtypes[0]) / 2;
    c10l_iter parts = iter;
    for (int k = 0; k < iter.operand_count; k++)
        parts.dtypes[k] = size == 2 ? C10L_INT16 : size == 4 ? C10L_INT32 : C10L_INT64;
    CUDA_TRY(body(parts, 0));
    for (int k = 0; k < iter.operand_count; k++)
        parts.data[k] += size;
    return body(parts, size);
}

static c10l_status fill_real(const c10l_plan *plan, const c10l_iter &iter, const char *element) {
    const int size = static_cast<int>(c10l_dtype_size(iter.dtypes[0]));
    Bits pattern;
    for (int at = 0; at < 16; at += size)
        memcpy(reinterpret_cast<char *>(&pattern) + at, element, size);
    return for_each_piece(iter, [&](const c10l_iter &piece) {
        return in_packets(piece, 16 / size, [&](const c10l_iter &part, int lanes) {
            const Walk<1> walk(part, lanes);
            return launch(plan, fill_with, blocks_for(plan, walk.tasks, WALK_THREADS), WALK_THREADS,
                          part.data[0], size * lanes, pattern, walk);
        });
    });
}

static c10l_status fill_by(const c10l_plan *plan, const c10l_scalar &value) {
    alignas(16) char element[16];
    c10l_element_store(element, plan->dtype, &value);
    return for_each_part(plan->iter, [&](const c10l_iter &parts, int64_t offset) {
        return fill_real(plan, parts, element + offset);
    });
}

static c10l_status fill(const c10l_plan *plan, const c10l_fill_args *args) {
    return fill_by(plan, args->value);
}

static c10l_status copy(const c10l_plan *plan, const void *) {
    const c10l_iter &iter = plan->iter;
    if (plan->host_operands)
        return fill_by(plan, c10l_element_load(iter.data[1], iter.dtypes[1]));
    if (iter.dtypes[0] != iter.dtypes[1]) {
        if (c10l_dtype_is_complex(iter.dtypes[0]) || c10l_dtype_is_complex(iter.dtypes[1]))
            return C10L_DECLINED;
        const c10l_status status = crossing_dim(iter) ? C10L_DECLINED : cast_in_family(plan);
        if (status != C10L_DECLINED)
            return status;
    }
    return for_each_part(iter, [&](const c10l_iter &parts, int64_t) {
        return for_each_piece(parts,
                              [&](const c10l_iter &piece) { return copy_piece(plan, piece); });
    });
}

c10l_status cuda_register_copy(void) {
    return register_kernels({{"copy_on_device_", copy}, {"fill_", untyped<fill>}});
}
