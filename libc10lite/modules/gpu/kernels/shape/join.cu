/* cat and stack. One launch copies a batch of inputs, whose description is its argument. The inputs
 * are cut into tiles of one length, so their sizes cannot unbalance the blocks. */
#include "device/moves.cuh"

using namespace moves;

namespace {

constexpr int MOST_PIECES = 64;
constexpr int MOST_SHARED_DIMS = 32;
constexpr int TILE = 2 * THREADS; /* units */

struct Piece {
    char *to;
    const char *from;
    int64_t count;
    unsigned first_tile;
    uint8_t first_dim, ndim, unit;
};

struct Batch {
    int piece_count;
    unsigned tile_count;
    Piece pieces[MOST_PIECES];
    Dim dims[MOST_SHARED_DIMS]; /* pieces that are laid out alike share theirs */
};
static_assert(sizeof(Batch) <= 4096, "the limit on a kernel's arguments");

__global__ void copy_pieces(const Batch batch) {
    for (unsigned tile = blockIdx.x; tile < batch.tile_count; tile += gridDim.x) {
        int owner = 0;
        for (int step = MOST_PIECES / 2; step > 0; step /= 2) {
            if (owner + step < batch.piece_count && batch.pieces[owner + step].first_tile <= tile)
                owner += step;
        }
        const Piece piece = batch.pieces[owner];
        const int64_t first = int64_t{tile - piece.first_tile} * TILE;
        for (unsigned k = threadIdx.x; k < TILE && first + k < piece.count; k += THREADS) {
            const Offsets at = locate(batch.dims + piece.first_dim, piece.ndim, first + k);
            move_unit(piece.to + at.to, piece.from + at.from, piece.unit);
        }
    }
}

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
        if (batch_.piece_count == MOST_PIECES)
            CUDA_TRY(flush());
        const c10l_dtype dtype = c10l_tensor_dtype(result_);
        Walk walk = walk_over(input);
        c10l_tensor *copy = nullptr;
        if (walk.is_too_deep || c10l_tensor_dtype(input) != dtype) {
            input = copy = c10l_plan_contiguous(input, dtype);
            if (!copy)
                return c10l_last_error();
            walk = walk_over(copy);
        }
        char *to = data_of<char>(result_) + filled_ * byte_stride(result_, dim_);
        filled_ += is_stack_ ? 1 : c10l_size(input, dim_);
        const int unit = walk.widen(to, c10l_data(input));
        const bool fits = find_dims(walk) + walk.ndim <= MOST_SHARED_DIMS;
        const c10l_status status = fits ? C10L_OK : flush();
        copies_[batch_.piece_count] = copy;
        batch_.pieces[batch_.piece_count++] = {to,
                                               data_of<char>(input),
                                               walk.count,
                                               batch_.tile_count,
                                               share_dims(walk),
                                               static_cast<uint8_t>(walk.ndim),
                                               static_cast<uint8_t>(unit)};
        batch_.tile_count += static_cast<unsigned>(ceil_div(walk.count, TILE));
        return status;
    }

    c10l_status flush() {
        const c10l_status status =
            launch(plan_, copy_pieces, blocks_for(plan_, batch_.tile_count), THREADS, batch_);
        release_copies();
        batch_.piece_count = dim_count_ = 0;
        batch_.tile_count = 0;
        return status;
    }

  private:
    Walk walk_over(const c10l_tensor *input) const {
        Walk walk = Walk::over_bytes(input);
        for (int64_t d = c10l_dim(input) - 1; d >= 0; d--) {
            const int64_t result_dim = d + (is_stack_ && d >= dim_);
            walk.add(c10l_size(input, d),
                     {byte_stride(result_, result_dim), byte_stride(input, d), 0});
        }
        return walk;
    }

    bool has_dims_at(int first, const Walk &walk) const {
        for (int d = 0; d < walk.ndim; d++) {
            const Dim &known = batch_.dims[first + d];
            if (!(known.strides == walk.dims[d].strides) ||
                (d < walk.ndim - 1 && known.size != walk.dims[d].size))
                return false;
        }
        return true;
    }

    /* Where the batch has the walk's dimensions, or else where they would go. */
    int find_dims(const Walk &walk) const {
        for (int first = 0; first + walk.ndim <= dim_count_; first++) {
            if (has_dims_at(first, walk))
                return first;
        }
        return dim_count_;
    }

    uint8_t share_dims(const Walk &walk) {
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
    Batch batch_ = {};
    c10l_tensor *copies_[MOST_PIECES] = {}; /* for each piece, the temporary it reads, or NULL */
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

} // namespace

c10l_status cuda_register_join(void) {
    return register_kernels({{"cat", untyped<cat>}, {"stack", untyped<stack>}});
}
