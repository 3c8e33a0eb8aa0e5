/* The kernels between attention's products: mask, softmax and dropout in one, and their gradients.
 * A group of threads takes a row of a block's scores, which it reads twice, the second time from
 * the cache. */
#pragma once

#include "device/online_softmax.cuh"
#include "device/packets.cuh"
#include "device/random.cuh"
#include "device/row_groups.cuh"
#include "kernels/nn/attention/matrices.cuh"

#include <math.h>

namespace {

constexpr int64_t MAX_KEYS = int64_t{1} << 30; /* a column, and a step beyond, fit an int */

/* A thread takes four adjacent scores at once, which are one load and one block of random words. */
using Quad = FloatPacket<float>;
static_assert(Quad::SIZE == C10L_PHILOX_WORDS);

/* Some rows of some groups, with the first keys. Its scores are [groups, rows, keys]. */
struct Block {
    Range groups;
    Range rows;
    int64_t keys;
};

template <typename T> __device__ uint64_t packed(const Quad &quad) {
    uint64_t bits = 0;
#pragma unroll
    for (int i = 0; i < Quad::SIZE; i++)
        bits |= uint64_t{to_bits(narrow<T>(quad.items[i]))} << 16 * i;
    return bits;
}

/* A block of float32 products, and where what is made of them goes, as a factor of the next
 * product. A factor of float32 replaces them. */
struct Scores {
    float *products;
    void *factor;
    c10l_dtype factor_dtype;

    /* To the row of `length` that begins at `start`. The quad may reach over either end. */
    __device__ void store(int64_t start, int length, int at, const Quad &quad) const {
        const Span<float> row = {products + start, length};
        if (factor_dtype == C10L_FLOAT32) {
            row.store(at, quad);
        } else if (row.has_packet(at)) {
            static_cast<uint64_t *>(factor)[(start + at) / Quad::SIZE] =
                factor_dtype == C10L_FLOAT16 ? packed<Half>(quad) : packed<BFloat16>(quad);
        } else {
#pragma unroll
            for (int i = 0; i < Quad::SIZE; i++) {
                if (row.has(at + i))
                    store_float(factor, factor_dtype, start + at + i, quad.items[i]);
            }
        }
    }
};

/* Dropout whose state is in the op's random_state, so that the host never waits for that. */
struct StoredDropout {
    const uint64_t *words; /* NULL for no dropout */
    int64_t stride;
    bool has_first_matrix;
    Dropout settings;

    __device__ Dropout load() const {
        return {{words[0], words[stride]}, settings.chances, settings.scale};
    }

    /* Of this batch, in the one that drew the dropout. */
    __device__ uint64_t first_matrix() const {
        return has_first_matrix ? words[2 * stride] : 0;
    }
};

StoredDropout dropout_of(double p, const c10l_tensor *random_state) {
    return {p > 0 ? data_of<uint64_t>(random_state) : nullptr, c10l_stride(random_state, 0),
            c10l_numel(random_state) == 3, Dropout::of(p, {})};
}

__global__ void store_random_state(c10l_generator_state state, uint64_t *words) {
    words[0] = state.seed;
    words[1] = state.draws;
}

/* What makes weights of the products of queries and keys. */
struct Scoring {
    int64_t heads; /* of a group */
    int64_t queries;
    int64_t keys;
    float scale;
    bool is_causal;
    Matrices mask; /* with no data if there is none */
    StoredDropout dropout;
};

/* What a row's exponentials are measured from. A row that is wholly masked gets weights of 0. */
__device__ inline float shift_for(float largest) {
    return largest == -INFINITY ? 0 : largest;
}

/* One query's row of a block, as a thread of its group sees it. */
class Row {
  public:
    __device__ Row(const Scoring &scoring, const Block &block, const RowGroups &threads,
                   const Part &part, float *scores)
        : scoring_(scoring), threads_(threads), offset_(part.row * block.keys),
          scores_{scores + offset_, part.length} {
        const int64_t in_group = block.rows.first + part.row % block.rows.count;
        group_ = block.groups.first + part.row / block.rows.count;
        head_ = in_group % scoring.heads;
        query_ = in_group / scoring.heads;
        const bool is_cut = scoring.is_causal && query_ < part.length;
        visible_ = is_cut ? static_cast<int>(query_) + 1 : part.length;
        mask_offset_ = offset_in(scoring.mask);
        start_ = scores_.aligned_start();
        if (scoring.dropout.words) {
            dropout_ = scoring.dropout.load();
            position_ = (scoring.dropout.first_matrix() * scoring.queries + index()) * scoring.keys;
            start_ = -static_cast<int>(position_ % Quad::SIZE);
        }
    }

    /* Among all the call's queries, in row-major order. */
    __device__ int64_t index() const {
        return (group_ * scoring_.heads + head_) * scoring_.queries + query_;
    }

    __device__ int64_t offset_in(const Matrices &matrices) const {
        return matrices.offset(group_, head_, query_);
    }

    /* False beyond the row's ends, and for a key that the causal mask hides. */
    __device__ bool sees(int key) const {
        return key >= 0 && key < visible_;
    }

    /* Calls `body(at)` for this thread's quads, of which the first may start before the row. */
    template <typename Body> __device__ void for_each_quad(Body body) const {
        for (int at = start_ + threads_.rank() * Quad::SIZE; at < scores_.length;
             at += threads_.width * Quad::SIZE)
            body(at);
    }

    /* All threads of the block must call it. It reads nothing unless `is_wanted`. */
    __device__ ExpSum exp_sum(bool is_wanted) const {
        ExpSum total = {-INFINITY, 0};
        if (is_wanted)
            for_each_quad([&](int at) { total = combine_exp_sums(total, exp_sum_at(at)); });
        return threads_.all_reduce(total,
                                   [](ExpSum a, ExpSum b) { return combine_exp_sums(a, b); });
    }

    __device__ Quad weights_at(int at, ExpSum total) const {
        const float factor = total.sum == 0 ? 0 : 1 / total.sum;
        Quad quad = scores_at(at);
#pragma unroll
        for (float &item : quad.items)
            item = expf(item - shift_for(total.largest)) * factor;
        return quad;
    }

    /* What dropout multiplies the weights by. */
    __device__ Quad factors_at(int at) const {
        Quad factors = {{1, 1, 1, 1}};
        if (scoring_.dropout.words && at < visible_) {
            const RandomBlock random(dropout_.state, (position_ + at) / Quad::SIZE);
#pragma unroll
            for (int i = 0; i < Quad::SIZE; i++)
                factors.items[i] = dropout_.factor(random.words[i]);
        }
        return factors;
    }

    /* To this row's place in a block. A hidden key gets 0, even in a row of NaN. */
    __device__ void store(const Scores &to, int at, Quad quad) const {
#pragma unroll
        for (int i = 0; i < Quad::SIZE; i++)
            quad.items[i] = sees(at + i) ? quad.items[i] : 0;
        to.store(offset_, scores_.length, at, quad);
    }

  private:
    __device__ float bias_of(int key) const {
        const Matrices &mask = scoring_.mask;
        if (!mask.data)
            return 0;
        const int64_t at = mask_offset_ + key * mask.column_stride;
        if (mask.dtype == C10L_BOOL)
            return static_cast<const uint8_t *>(mask.data)[at] ? 0 : -INFINITY;
        return load_float(mask.data, mask.dtype, at);
    }

    __device__ Quad scores_at(int at) const {
        Quad quad = at < visible_ ? scores_.load(at) : Quad{};
#pragma unroll
        for (int i = 0; i < Quad::SIZE; i++)
            quad.items[i] =
                sees(at + i) ? fmaf(quad.items[i], scoring_.scale, bias_of(at + i)) : -INFINITY;
        return quad;
    }

    /* A NaN score is never the largest, but it makes the sum NaN. */
    __device__ ExpSum exp_sum_at(int at) const {
        const Quad quad = scores_at(at);
        ExpSum total = {-INFINITY, 0};
#pragma unroll
        for (const float score : quad.items)
            total.largest = fmaxf(total.largest, score);
#pragma unroll
        for (const float score : quad.items)
            total.sum += expf(score - shift_for(total.largest));
        return total;
    }

    const Scoring &scoring_;
    const RowGroups &threads_;
    int64_t offset_; /* in the block */
    Span<float> scores_;
    int64_t group_, head_, query_;
    int visible_;
    int64_t mask_offset_;
    int start_;
    Dropout dropout_ = {};
    uint64_t position_ = 0; /* of its first weight in the stream of random words */
};

/* Eight threads read a whole cache line at once. With four quads each, the all-reduce is cheap. */
RowGroups threads_for(const Block &block) {
    constexpr int FEWEST_THREADS = 8, SCORES_PER_THREAD = 4 * Quad::SIZE;
    const int width = power_of_two_for(ceil_div(block.keys, SCORES_PER_THREAD), MAX_GROUP_SIZE);
    return cut_rows(block.groups.count * block.rows.count, block.keys, block.keys,
                    width < FEWEST_THREADS ? FEWEST_THREADS : width);
}

__global__ void __launch_bounds__(MAX_GROUP_SIZE)
    weigh_rows(const Scoring scoring, const Block block, const RowGroups threads,
               const Scores scores, float *logsumexp) {
    threads.for_each_part([&](const Part &part) {
        const Row row(scoring, block, threads, part, scores.products);
        const ExpSum total = row.exp_sum(part.exists);
        if (!part.exists)
            return;
        if (threads.rank() == 0)
            logsumexp[row.index()] = total.largest + logf(total.sum);
        row.for_each_quad([&](int at) {
            Quad weights = row.weights_at(at, total);
            weights *= row.factors_at(at);
            row.store(scores, at, weights);
        });
    });
}

/* Turns the products of queries and keys into the weights, after dropout. */
c10l_status weigh(const c10l_plan *plan, const Scoring &scoring, const Block &block,
                  const Scores &scores, float *logsumexp) {
    const RowGroups threads = threads_for(block);
    return launch(plan, weigh_rows, threads.blocks(plan), threads.block_size(), scoring, block,
                  threads, scores, logsumexp);
}

/* What the backward reads of each query, beside the scores. */
struct Saved {
    Matrices grad;
    Matrices output;
    const float *logsumexp;

    /* sum(grad * output), which is the weighted mean of the weights' gradients. All threads of the
     * block must call it. */
    __device__ float mean_grad(const Row &row, const RowGroups &threads) const {
        const int64_t in_grad = row.offset_in(grad), in_output = row.offset_in(output);
        float sum = 0;
        for (int64_t j = threads.rank(); j < grad.width; j += threads.width)
            sum = fmaf(load_float(grad.data, grad.dtype, in_grad + j * grad.column_stride),
                       load_float(output.data, output.dtype, in_output + j * output.column_stride),
                       sum);
        return threads.all_reduce(sum, Sum{});
    }

    /* All threads of the block must call it. */
    __device__ ExpSum exp_sum(const Row &row) const {
        /* Beyond this, rounding has lost too much of the sum, as in a row that is masked by -1e9.
         */
        constexpr float LARGEST_LOGSUMEXP = 256;
        const float saved = logsumexp[row.index()];
        const bool is_coarse = fabsf(saved) > LARGEST_LOGSUMEXP && saved != -INFINITY;
        const ExpSum anew = row.exp_sum(is_coarse);
        return is_coarse ? anew : ExpSum{saved, 1};
    }
};

__global__ void __launch_bounds__(MAX_GROUP_SIZE)
    weigh_rows_backward(const Scoring scoring, const Block block, const RowGroups threads,
                        const Saved saved, const Scores scores, const Scores grads) {
    threads.for_each_part([&](const Part &part) {
        const Row row(scoring, block, threads, part, scores.products);
        const ExpSum total = saved.exp_sum(row);
        const float mean_grad = saved.mean_grad(row, threads);
        if (!part.exists)
            return;
        const int64_t start = part.row * block.keys;
        row.for_each_quad([&](int at) {
            const Quad factors = row.factors_at(at);
            Quad weights = row.weights_at(at, total);
            Quad grad = Span<float>{grads.products + start, part.length}.load(at);
#pragma unroll
            for (int i = 0; i < Quad::SIZE; i++)
                grad.items[i] = weights.items[i] * (grad.items[i] * factors.items[i] - mean_grad);
            weights *= factors;
            row.store(scores, at, weights);
            row.store(grads, at, grad);
        });
    });
}

/* As `weigh`, and turns the gradients of those weights into the gradients of the scores. */
c10l_status weigh_backward(const c10l_plan *plan, const Scoring &scoring, const Block &block,
                           const Saved &saved, const Scores &scores, const Scores &grads) {
    const RowGroups threads = threads_for(block);
    return launch(plan, weigh_rows_backward, threads.blocks(plan), threads.block_size(), scoring,
                  block, threads, saved, scores, grads);
}

/* A thread sums the scores that one element of the mask is added to. Of a block's rows, the first
 * `rows` have elements of their own, and each later one shares those of the row `rows` before. */
__global__ void add_mask_gradients(const Block block, int64_t rows, int64_t columns,
                                   const float *grads, const Matrices mask) {
    for (int64_t i = grid_thread(); i < block.groups.count * rows * columns; i += grid_stride()) {
        const int64_t column = i % columns, row = i / columns % rows, group = i / columns / rows;
        const float *matrix = grads + group * block.rows.count * block.keys;
        float sum = 0;
        for (int64_t r = row; r < block.rows.count; r += rows) {
            for (int64_t key = column; key < block.keys; key += columns)
                sum += matrix[r * block.keys + key];
        }
        const int64_t in_group = block.rows.first + row;
        const int64_t start =
            mask.offset(block.groups.first + group, in_group % mask.heads, in_group / mask.heads);
        static_cast<float *>(mask.data)[start + column * mask.column_stride] += sum;
    }
}

/* `mask` is float32, and has a matrix for each head. */
c10l_status add_to_mask_gradient(const c10l_plan *plan, const Block &block, const float *grads,
                                 const Matrices &mask) {
    const bool shares_rows = mask.length == 1 && mask.heads < block.rows.count;
    const int64_t rows = shares_rows ? mask.heads : block.rows.count;
    const int64_t columns = mask.width == 1 ? 1 : block.keys;
    const int64_t count = block.keys > 0 ? block.groups.count * rows * columns : 0;
    return launch(plan, add_mask_gradients, blocks_for(plan, count, BLOCK_SIZE), BLOCK_SIZE, block,
                  rows, columns, grads, mask);
}

} // namespace
