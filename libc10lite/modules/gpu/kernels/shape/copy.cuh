/* Filling, copying and casting. Within one dtype, whichever it is, every bit is kept. */
#pragma once

#include "device/bits.cuh"
#include "device/iter_walk.cuh"
#include "device/registration.cuh"
#include "kernels/pointwise/cast.h"

#include <string.h>

namespace {

/* Both ends of a copy, with the bytes that one access moves at each. */
struct CopyEnds {
    char *to;
    const char *from;
    c10l_dtype to_dtype;
    c10l_dtype from_dtype;
    int to_bytes;
    int from_bytes;

    CopyEnds(const c10l_iter &piece, int packet_size)
        : to(piece.data[0]), from(piece.data[1]), to_dtype(piece.dtypes[0]),
          from_dtype(piece.dtypes[1]),
          to_bytes(static_cast<int>(c10l_dtype_size(to_dtype)) * packet_size),
          from_bytes(static_cast<int>(c10l_dtype_size(from_dtype)) * packet_size) {
    }

    __device__ void store(int32_t offset, Bits bits) const {
        if (from_dtype != to_dtype)
            bits = Bits::of(converted(bits.element(), from_dtype, to_dtype));
        store_bits(to + offset, to_bytes, bits);
    }
};

__global__ void __launch_bounds__(BLOCK_SIZE)
    fill_with(char *to, int bytes, const Bits pattern, const IterWalk<1> walk) {
    walk.for_each_task([&](const auto &offsets) { store_bits(to + offsets[0], bytes, pattern); });
}

__global__ void __launch_bounds__(BLOCK_SIZE)
    copy_strided(const CopyEnds ends, const IterWalk<2> walk) {
    walk.for_each_task([&](const auto &offsets) {
        ends.store(offsets[0], load_bits(ends.from + offsets[1], ends.from_bytes));
    });
}

constexpr int TRANSPOSE_TILE =
    WARP_SIZE; /* so that a warp reads one line of a tile, and writes one */
constexpr int TILE_PASSES = TRANSPOSE_TILE * TRANSPOSE_TILE / BLOCK_SIZE;

/* One of the two dimensions that are cut into tiles. */
struct TiledDim {
    uint32_t size;
    int32_t to_stride;
    int32_t from_stride;
};

/* What the walk over tiles gives: two offsets, and the indices of the tile's first element. */
enum { TO, FROM, FIRST_COLUMN, FIRST_ROW };

/* A tiled transpose through shared memory, so that both reads and writes coalesce. The destination
 * runs along the columns and the source along the rows. A warp reads a column of a tile, and writes
 * a row. */
__global__ void __launch_bounds__(BLOCK_SIZE)
    copy_transposed(const CopyEnds ends, const TiledDim columns, const TiledDim rows,
                    const IterWalk<4> tiles) {
    __shared__ uint64_t
        tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1]; /* padded against bank conflicts */
    const int lane = threadIdx.x % TRANSPOSE_TILE;
    const int first_line = threadIdx.x / TRANSPOSE_TILE * TILE_PASSES;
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
        __syncthreads(); /* other threads may still be reading the previous tile */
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

/* The source's innermost dimension, if it is worth transposing with dimension 0, or else 0. */
int transposed_dim(const c10l_iter &iter) {
    constexpr int64_t SHORTEST_SIDE = 8; /* below it, over three quarters of a tile are idle */
    int dim = 0;
    for (int d = 1; d < iter.ndim && iter.sizes[0] >= SHORTEST_SIDE; d++) {
        const int64_t stride = iter.strides[d][1];
        if (stride > 0 && stride < iter.strides[dim][1] && iter.sizes[d] >= SHORTEST_SIDE)
            dim = d;
    }
    return dim;
}

/* Makes a dimension count tiles, whose first indices go to the operand `index_at`. */
TiledDim cut_into_tiles(c10l_iter *iter, int dim, int index_at) {
    int64_t *strides = iter->strides[dim];
    const TiledDim side = {static_cast<uint32_t>(iter->sizes[dim]),
                           static_cast<int32_t>(strides[TO]), static_cast<int32_t>(strides[FROM])};
    iter->sizes[dim] = ceil_div(iter->sizes[dim], TRANSPOSE_TILE);
    strides[TO] *= TRANSPOSE_TILE;
    strides[FROM] *= TRANSPOSE_TILE;
    for (int d = 0; d < iter->ndim; d++)
        iter->strides[d][index_at] = d == dim ? TRANSPOSE_TILE : 0;
    return side;
}

c10l_status copy_piece(const c10l_plan *plan, const c10l_iter &piece) {
    if (const int dim = transposed_dim(piece)) {
        c10l_iter tiled = piece;
        tiled.operand_count = 4;
        const TiledDim columns = cut_into_tiles(&tiled, 0, FIRST_COLUMN);
        const TiledDim rows = cut_into_tiles(&tiled, dim, FIRST_ROW);
        const IterWalk<4> tiles(tiled, 1);
        return launch(plan, copy_transposed, blocks_for(plan, tiles.tasks), BLOCK_SIZE,
                      CopyEnds(piece, 1), columns, rows, tiles);
    }
    const bool is_bitwise = piece.dtypes[0] == piece.dtypes[1] && piece.strides[0][1] != 0;
    int widest = is_bitwise ? static_cast<int>(16 / c10l_dtype_size(piece.dtypes[0])) : 1;
    while (widest > 1 && !has_packets(piece, widest))
        widest /= 2;
    return in_packets(piece, widest, [&](const c10l_iter &part, int packet_size) {
        const IterWalk<2> walk(part, packet_size);
        return launch(plan, copy_strided, blocks_for(plan, walk.tasks, BLOCK_SIZE), BLOCK_SIZE,
                      CopyEnds(part, packet_size), walk);
    });
}

/* Calls `body(iter, offset)` for the real and the imaginary components of complex operands, which
 * are aligned only as a component is, or else for the whole. */
template <typename Body> c10l_status for_each_component(const c10l_iter &iter, const Body &body) {
    if (!c10l_dtype_is_complex(iter.dtypes[0]))
        return body(iter, 0);
    const int64_t size = c10l_dtype_size(iter.dtypes[0]) / 2;
    c10l_iter components = iter;
    for (int k = 0; k < iter.operand_count; k++)
        components.dtypes[k] = size == 2 ? C10L_INT16 : size == 4 ? C10L_INT32 : C10L_INT64;
    CUDA_TRY(body(components, 0));
    for (int k = 0; k < iter.operand_count; k++)
        components.data[k] += size;
    return body(components, size);
}

c10l_status fill_real(const c10l_plan *plan, const c10l_iter &iter, const char *element) {
    const int size = static_cast<int>(c10l_dtype_size(iter.dtypes[0]));
    MODULE_ASSERT(size > 0 && 16 % size == 0);
    Bits pattern;
    for (int at = 0; at < 16; at += size)
        memcpy(reinterpret_cast<char *>(&pattern) + at, element, size);
    return for_each_piece(iter, [&](const c10l_iter &piece) {
        return in_packets(piece, 16 / size, [&](const c10l_iter &part, int packet_size) {
            const IterWalk<1> walk(part, packet_size);
            return launch(plan, fill_with, blocks_for(plan, walk.tasks, BLOCK_SIZE), BLOCK_SIZE,
                          part.data[0], size * packet_size, pattern, walk);
        });
    });
}

c10l_status fill_by(const c10l_plan *plan, const c10l_scalar &value) {
    alignas(16) char element[16];
    c10l_element_store(element, plan->dtype, &value);
    return for_each_component(plan->iter, [&](const c10l_iter &components, int64_t offset) {
        return fill_real(plan, components, element + offset);
    });
}

c10l_status fill(const c10l_plan *plan, const c10l_fill_args *args) {
    return fill_by(plan, args->value);
}

c10l_status copy(const c10l_plan *plan, const void *) {
    const c10l_iter &iter = plan->iter;
    if (plan->host_operands)
        return fill_by(plan, c10l_element_load(iter.data[1], iter.dtypes[1]));
    if (iter.dtypes[0] != iter.dtypes[1]) {
        if (!is_castable(iter.dtypes[0]) || !is_castable(iter.dtypes[1]))
            return C10L_DECLINED;
        const c10l_status status = transposed_dim(iter) ? C10L_DECLINED : cast_vectorized(plan);
        if (status != C10L_DECLINED)
            return status;
    }
    return for_each_component(iter, [&](const c10l_iter &components, int64_t) {
        return for_each_piece(components,
                              [&](const c10l_iter &piece) { return copy_piece(plan, piece); });
    });
}

c10l_status register_copy() {
    return register_kernels({
        {"copy_on_device_", copy},
        {"fill_", untyped<fill>},
    });
}

} // namespace
