/* cat and stack. One launch copies a batch of inputs, which its argument describes. The inputs are
 * cut into tiles of one length, so their sizes cannot unbalance the blocks. */
#pragma once

#include "device/byte_walk.cuh"
#include "device/registration.cuh"

namespace {

/* These two share the 4 KiB of a kernel's arguments. The search needs a power of two of pieces. */
constexpr int MAX_PIECES = 64;
constexpr int MAX_SHARED_DIMS = 32;

/* Accesses. Longer tiles search less often, but leave more threads idle in a small input. */
constexpr int JOIN_TILE = 2 * BLOCK_SIZE;

/* One input, and where it goes. */
struct Piece {
    char *to;
    const char *from;
    int64_t count;
    unsigned first_tile;
    uint8_t first_dim, ndim, access_size;
};

struct JoinBatch {
    int piece_count;
    unsigned tile_count;
    Piece pieces[MAX_PIECES];
    WalkDim dims[MAX_SHARED_DIMS]; /* pieces that are laid out alike share theirs */
};
static_assert(sizeof(JoinBatch) <= 4096, "the limit on a kernel's arguments");

__global__ void copy_pieces(const JoinBatch batch) {
    for (unsigned tile = blockIdx.x; tile < batch.tile_count; tile += gridDim.x) {
        int owner = 0; /* the piece that has this tile, by binary search */
        for (int step = MAX_PIECES / 2; step > 0; step /= 2) {
            if (owner + step < batch.piece_count && batch.pieces[owner + step].first_tile <= tile)
                owner += step;
        }
        const Piece piece = batch.pieces[owner];
        const int64_t first = int64_t{tile - piece.first_tile} * JOIN_TILE;
        for (unsigned k = threadIdx.x; k < JOIN_TILE && first + k < piece.count; k += BLOCK_SIZE) {
            const Offsets at = locate(batch.dims + piece.first_dim, piece.ndim, first + k);
            copy_bytes(piece.to + at.to, piece.from + at.from, piece.access_size);
        }
    }
}

/* Collects inputs in a batch, and launches it when it is full. */
class Joiner {
  public:
    Joiner(const c10l_plan *plan, int64_t dim, bool is_stack)
        : plan_(plan), result_(plan->outputs[0]), dim_(dim), is_stack_(is_stack) {
    }
    Joiner(const Joiner &) = delete;
    Joiner &operator=(const Joiner &) = delete;
    ~Joiner() {
        release_copies();
    }

    c10l_status append(c10l_tensor *input) {
        if (batch_.piece_count == MAX_PIECES)
            CUDA_TRY(flush());
        const c10l_dtype dtype = c10l_tensor_dtype(result_);
        ByteWalk walk = walk_over(input);
        c10l_tensor *copy = nullptr;
        if (walk.has_too_many_dims || c10l_tensor_dtype(input) != dtype) {
            input = copy = c10l_plan_contiguous(input, dtype);
            if (!copy)
                return c10l_last_error();
            walk = walk_over(copy);
        }
        char *to = data_of<char>(result_) + filled_ * byte_stride(result_, dim_);
        filled_ += is_stack_ ? 1 : c10l_size(input, dim_);
        const int access_size = walk.vectorize(to, c10l_data(input));
        const bool fits = find_dims(walk) + walk.ndim <= MAX_SHARED_DIMS;
        const c10l_status status = fits ? C10L_OK : flush();
        copies_[batch_.piece_count] = copy;
        batch_.pieces[batch_.piece_count++] = {to,
                                               data_of<char>(input),
                                               walk.count,
                                               batch_.tile_count,
                                               share_dims(walk),
                                               static_cast<uint8_t>(walk.ndim),
                                               static_cast<uint8_t>(access_size)};
        batch_.tile_count += static_cast<unsigned>(ceil_div(walk.count, JOIN_TILE));
        return status;
    }

    c10l_status flush() {
        const c10l_status status =
            launch(plan_, copy_pieces, blocks_for(plan_, batch_.tile_count), BLOCK_SIZE, batch_);
        release_copies();
        batch_.piece_count = dim_count_ = 0;
        batch_.tile_count = 0;
        return status;
    }

  private:
    ByteWalk walk_over(const c10l_tensor *input) const {
        ByteWalk walk = ByteWalk::over_bytes(input);
        for (int64_t d = c10l_dim(input) - 1; d >= 0; d--) {
            const int64_t result_dim = d + (is_stack_ && d >= dim_);
            walk.add(c10l_size(input, d),
                     {byte_stride(result_, result_dim), byte_stride(input, d), 0});
        }
        return walk;
    }

    bool has_dims_at(int first, const ByteWalk &walk) const {
        for (int d = 0; d < walk.ndim; d++) {
            const WalkDim &known = batch_.dims[first + d];
            if (!(known.strides == walk.dims[d].strides) ||
                (d < walk.ndim - 1 && known.size != walk.dims[d].size))
                return false;
        }
        return true;
    }

    /* Where the batch has the walk's dimensions, or else where they would go. */
    int find_dims(const ByteWalk &walk) const {
        for (int first = 0; first + walk.ndim <= dim_count_; first++) {
            if (has_dims_at(first, walk))
                return first;
        }
        return dim_count_;
    }

    uint8_t share_dims(const ByteWalk &walk) {
        const int first = find_dims(walk);
        if (first == dim_count_) {
            for (int d = 0; d < walk.ndim; d++)
                batch_.dims[dim_count_++] = walk.dims[d];
        }
        return static_cast<uint8_t>(first);
    }

    void release_copies() {
        for (int i = 0; i < batch_.piece_count; i++)
            c10l_release(copies_[i]);
    }

    const c10l_plan *plan_;
    const c10l_tensor *result_;
    int64_t dim_;
    bool is_stack_;
    int64_t filled_ = 0; /* along dim_ */
    int dim_count_ = 0;
    JoinBatch batch_ = {};
    c10l_tensor *copies_[MAX_PIECES] = {}; /* for each piece, the temporary it reads, or NULL */
};

c10l_status join(const c10l_plan *plan, c10l_tensors inputs, int64_t dim, bool is_stack) {
    Joiner joiner(plan, dim, is_stack);
    for (int64_t i = 0; i < inputs.count; i++) {
        if (c10l_numel(inputs.items[i]) > 0)
            CUDA_TRY(joiner.append(inputs.items[i]));
    }
    return joiner.flush();
}

c10l_status cat(const c10l_plan *plan, const c10l_cat_args *args) {
    return join(plan, args->tensors, args->dim, false);
}

c10l_status stack(const c10l_plan *plan, const c10l_stack_args *args) {
    return join(plan, args->tensors, args->dim, true);
}

c10l_status register_join() {
    return register_kernels({
        {"cat", untyped<cat>},
        {"stack", untyped<stack>},
    });
}

} // namespace
