/* Attention and its gradients, in memory that is linear in the length (Rabe and Staats, 2021).
 *
 * A block of queries meets all its keys in one product of the BLAS. A kernel of weights.cuh turns
 * those scores into weights, and a second product applies them. The backward makes each block's
 * weights anew. With P for them, and S for the gradient of the scores,
 *
 *     grad_value = P^T grad            S = P * (grad value^T - sum(grad * output))
 *     grad_key = scale S^T query       grad_query = scale S key          grad_mask = S
 *
 * Scores and sums are float32. As in FlashAttention, P and S are rounded to a half type of the
 * inputs, so that all products can use tensor cores. */
#include "device/registration.cuh"
#include "kernels/nn/attention/weights.cuh"

#include <algorithm>
#include <numeric>

namespace {

/* How a call is cut up. It follows from the sizes alone, and so do the result's bits. */
struct Blocking {
    int64_t groups;
    int64_t heads; /* of a group */
    int64_t queries;
    int64_t seen_keys; /* by any query */
    bool is_causal;
    int64_t groups_at_once;
    int64_t block_rows;

    /* Calls `body(groups)` until it fails. */
    template <typename Body> c10l_status for_each_pass(Body body) const {
        for (int64_t first = 0; first < groups; first += groups_at_once)
            CUDA_TRY(body(Range{first, std::min(groups_at_once, groups - first)}));
        return C10L_OK;
    }

    /* Calls `body(block, is_first)` until it fails. The last rows go first, since they see every
     * key that any do. */
    template <typename Body> c10l_status for_each_block(Range pass, Body body) const {
        constexpr int64_t KEY_MULTIPLE = 8; /* keeps the rows of scores aligned for the BLAS */
        for (int64_t end = queries * heads; end > 0;) {
            const int64_t first = (end - 1) / block_rows * block_rows;
            const int64_t causal_keys = ceil_div(ceil_div(end, heads), KEY_MULTIPLE) * KEY_MULTIPLE;
            const int64_t keys = is_causal ? std::min(causal_keys, seen_keys) : seen_keys;
            CUDA_TRY(body(Block{pass, {first, end - first}, keys}, end == queries * heads));
            end = first;
        }
        return C10L_OK;
    }

    c10l_tensor *new_scores(const c10l_plan *plan, c10l_dtype dtype) const {
        return new_matrices(plan, groups_at_once, block_rows, seen_keys, dtype);
    }
};

/* Memory for the Scores of any block. */
class ScoreRoom {
  public:
    ScoreRoom(const c10l_plan *plan, const Blocking &blocking, c10l_dtype factor_dtype)
        : products_(blocking.new_scores(plan, C10L_FLOAT32)),
          factor_(factor_dtype == C10L_FLOAT32 ? static_cast<c10l_tensor *>(c10l_retain(products_))
                                               : blocking.new_scores(plan, factor_dtype)) {
    }

    c10l_status status() const {
        return status_of({products_, factor_});
    }

    Scores scores() const {
        return {data_of<float>(products_), data_of(factor_), c10l_tensor_dtype(factor_)};
    }

    Operand products(const Block &block) const {
        return dense_in(products_, block.rows.count, block.keys);
    }

    Operand factor(const Block &block) const {
        return dense_in(factor_, block.rows.count, block.keys);
    }

  private:
    Owned products_;
    Owned factor_;
};

template <typename Args> int64_t heads_in_group(const Args *args) {
    if (!args->enable_gqa)
        return 1;
    const int64_t heads = c10l_size(args->query, -3);
    return std::gcd(heads / c10l_size(args->key, -3), heads / c10l_size(args->value, -3));
}

int64_t batch_of(const c10l_tensor *output) {
    int64_t batch = 1;
    for (int64_t back = 3; back <= c10l_dim(output); back++)
        batch *= size_from_end(output, back);
    return batch;
}

/* The elements that a block of scores may have: a few for each of the inputs', since larger
 * products fill the device better. Below the least, memory is not worth another launch. At the
 * most, a block is hundreds of microseconds of work. */
template <typename Args> double budget_for(const Args *args) {
    constexpr double PER_INPUT_ELEMENT = 4, LEAST = 1 << 18, MOST = 1 << 26;
    const c10l_tensor *inputs[] = {args->query, args->key, args->value};
    double elements = 0;
    for (const c10l_tensor *input : inputs)
        elements += static_cast<double>(c10l_numel(input));
    return std::clamp(PER_INPUT_ELEMENT * elements, LEAST, MOST);
}

/* How many things of a size fit a budget, but at least one. */
int64_t count_within(double budget, double size) {
    return std::max(static_cast<int64_t>(budget / std::max(size, 1.0)), int64_t{1});
}

/* For a batch that is not empty. */
template <typename Args> Blocking blocking_for(const Args *args, const c10l_tensor *output) {
    /* With fewer rows, reading the keys and adding to their gradients would rival the scores. */
    constexpr int64_t ROW_MULTIPLE = 256;
    /* With this many blocks, an eighth more scores are computed than a causal mask shows. */
    constexpr int64_t CAUSAL_BLOCKS = 8;
    const int64_t heads = heads_in_group(args), groups = batch_of(output) / heads;
    const int64_t queries = c10l_size(output, -2), keys = c10l_size(args->key, -2);
    const int64_t seen_keys = args->is_causal || queries == 0 ? std::min(queries, keys) : keys;
    const int64_t rows = queries * heads;

    const double budget = budget_for(args), row_size = static_cast<double>(seen_keys);
    int64_t multiples = count_within(budget, static_cast<double>(groups) * ROW_MULTIPLE * row_size);
    if (args->is_causal)
        multiples = std::min(multiples, ceil_div(rows, CAUSAL_BLOCKS * ROW_MULTIPLE));
    const int64_t block_rows = std::min(multiples * ROW_MULTIPLE, rows);

    const double widths =
        static_cast<double>(c10l_size(args->key, -1)) + static_cast<double>(c10l_size(output, -1));
    const double copies = (static_cast<double>(rows) + row_size) * widths;
    const double scores = static_cast<double>(block_rows) * row_size;
    const int64_t at_once = std::min(count_within(budget, std::max(scores, copies)), groups);
    return {groups, heads, queries, seen_keys, args->is_causal, at_once, block_rows};
}

/* What the forward and the backward both know of a call. */
struct Call {
    const c10l_plan *plan;
    Blocking blocking;
    Matrices query, key, value, output;
    Scoring scoring;
    c10l_dtype factor_dtype;

    Factor per_query(const Matrices &input) const {
        return {plan, input, blocking.queries, blocking.groups_at_once, factor_dtype};
    }

    Factor per_key(const Matrices &input) const {
        return {plan, input, blocking.seen_keys, blocking.groups_at_once, factor_dtype};
    }

    /* result = alpha * (a @ b), or that added to it, for each of the block's groups. */
    c10l_status multiply(const Block &block, const Operand &result, const Operand &a,
                         const Operand &b, float alpha = 1, bool accumulates = false) const {
        MODULE_ASSERT(a.rows == result.rows && a.columns == b.rows && b.columns == result.columns);
        cuda_gemm gemm = {};
        gemm.dtype = factor_dtype;
        gemm.has_wide_result = true;
        gemm.batch = block.groups.count;
        gemm.rows = a.rows;
        gemm.columns = b.columns;
        gemm.depth = a.columns;
        gemm.a = a.matrices;
        gemm.b = b.matrices;
        gemm.result = result.matrices;
        gemm.alpha.real = alpha;
        return cuda_multiply(plan, gemm, accumulates);
    }
};

template <typename Args>
Call call_of(const c10l_plan *plan, const Args *args, const c10l_tensor *output,
             const c10l_tensor *random_state) {
    Call call = {};
    call.plan = plan;
    call.blocking = blocking_for(args, output);
    const int64_t heads = call.blocking.heads;
    call.query = matrices_of(args->query, output, heads);
    call.key = matrices_of(args->key, output, heads);
    call.value = matrices_of(args->value, output, heads);
    call.output = matrices_of(output, output, heads);
    const Matrices mask =
        args->attn_mask == C10L_NONE ? Matrices{} : matrices_of(args->attn_mask, output, heads);
    call.scoring = {heads,
                    call.blocking.queries,
                    call.key.length,
                    static_cast<float>(args->scale.value),
                    args->is_causal,
                    mask,
                    dropout_of(args->dropout_p, random_state)};
    call.factor_dtype = plan->dtype;
    return call;
}

bool can_locate(std::initializer_list<Matrices> tensors) {
    return std::all_of(tensors.begin(), tensors.end(),
                       [](const Matrices &each) { return each.ndim <= MAX_BATCH_DIMS; });
}

bool can_run(const Call &call) {
    const Matrices &mask = call.scoring.mask;
    return call.key.length <= MAX_KEYS &&
           (!mask.data || mask.dtype == C10L_BOOL || is_float(mask.dtype)) &&
           can_locate({call.query, call.key, call.value, call.output, mask});
}

c10l_status attend(const Call &call, float *logsumexp) {
    const c10l_plan *plan = call.plan;
    const Blocking &blocking = call.blocking;
    const Factor queries = call.per_query(call.query);
    const Factor keys = call.per_key(call.key), values = call.per_key(call.value);
    const Result output(plan, call.output, blocking.queries, blocking.groups_at_once);
    const ScoreRoom scores(plan, blocking, call.factor_dtype);
    CUDA_TRY(output.status());
    CUDA_TRY(scores.status());
    return blocking.for_each_pass([&](Range groups) -> c10l_status {
        Operand query, key, value;
        CUDA_TRY(queries.load(groups, &query));
        CUDA_TRY(keys.load(groups, &key));
        CUDA_TRY(values.load(groups, &value));
        CUDA_TRY(blocking.for_each_block(groups, [&](const Block &block, bool) -> c10l_status {
            const Range seen = {0, block.keys};
            CUDA_TRY(call.multiply(block, scores.products(block), query.rows_in(block.rows),
                                   key.rows_in(seen).transposed()));
            CUDA_TRY(weigh(plan, call.scoring, block, scores.scores(), logsumexp));
            return call.multiply(block, output.sums().rows_in(block.rows), scores.factor(block),
                                 value.rows_in(seen));
        }));
        return output.store(groups);
    });
}

c10l_status attention(const c10l_plan *plan, const c10l_native_attention_args *args) {
    const c10l_tensor *output = plan->outputs[0], *logsumexp = plan->outputs[1];
    const c10l_tensor *random_state = plan->outputs[2];
    const auto store = [&](c10l_generator_state state) {
        return launch(plan, store_random_state, 1, 1, state, data_of<uint64_t>(random_state));
    };
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    if (c10l_numel(logsumexp) == 0)
        return store({});
    const Call call = call_of(plan, args, output, random_state);
    if (!can_run(call))
        return C10L_DECLINED;
    const auto run = [&](c10l_generator_state state) -> c10l_status {
        CUDA_TRY(store(state));
        return attend(call, data_of<float>(logsumexp));
    };
    const bool draws = args->dropout_p > 0 && c10l_numel(output) > 0;
    return draws ? with_draw(args->generator, run) : run({});
}

struct Gradients {
    Matrices query, key, value;
    Matrices mask; /* with no data unless it is wanted */
};

c10l_status differentiate(const Call &call, const Saved &saved, const Gradients &results) {
    const c10l_plan *plan = call.plan;
    const Blocking &blocking = call.blocking;
    const Factor queries = call.per_query(call.query), grads = call.per_query(saved.grad);
    const Factor keys = call.per_key(call.key), values = call.per_key(call.value);
    const Result grad_query(plan, results.query, blocking.queries, blocking.groups_at_once);
    const Result grad_key(plan, results.key, blocking.seen_keys, blocking.groups_at_once);
    const Result grad_value(plan, results.value, blocking.seen_keys, blocking.groups_at_once);
    const ScoreRoom scores(plan, blocking, call.factor_dtype);
    const ScoreRoom grad_scores(plan, blocking, call.factor_dtype);
    for (const Result *result : {&grad_query, &grad_key, &grad_value})
        CUDA_TRY(result->status());
    CUDA_TRY(scores.status());
    CUDA_TRY(grad_scores.status());
    if (results.mask.data)
        CUDA_TRY(fill_with_zeros(plan, results.mask, {0, blocking.groups}));

    Operand query, key, value, grad;
    const auto add_block = [&](const Block &block, bool is_first) -> c10l_status {
        const Range rows = block.rows, seen = {0, block.keys};
        const float scale = call.scoring.scale;
        CUDA_TRY(call.multiply(block, scores.products(block), query.rows_in(rows),
                               key.rows_in(seen).transposed()));
        CUDA_TRY(call.multiply(block, grad_scores.products(block), grad.rows_in(rows),
                               value.rows_in(seen).transposed()));
        CUDA_TRY(weigh_backward(plan, call.scoring, block, saved, scores.scores(),
                                grad_scores.scores()));
        if (results.mask.data)
            CUDA_TRY(
                add_to_mask_gradient(plan, block, grad_scores.scores().products, results.mask));
        CUDA_TRY(call.multiply(block, grad_value.sums().rows_in(seen),
                               scores.factor(block).transposed(), grad.rows_in(rows), 1,
                               !is_first));
        CUDA_TRY(call.multiply(block, grad_key.sums().rows_in(seen),
                               grad_scores.factor(block).transposed(), query.rows_in(rows), scale,
                               !is_first));
        return call.multiply(block, grad_query.sums().rows_in(rows), grad_scores.factor(block),
                             key.rows_in(seen), scale);
    };
    return blocking.for_each_pass([&](Range groups) -> c10l_status {
        CUDA_TRY(queries.load(groups, &query));
        CUDA_TRY(keys.load(groups, &key));
        CUDA_TRY(values.load(groups, &value));
        CUDA_TRY(grads.load(groups, &grad));
        CUDA_TRY(blocking.for_each_block(groups, add_block));
        for (const Result *result : {&grad_query, &grad_key, &grad_value})
            CUDA_TRY(result->store(groups));
        return C10L_OK;
    });
}

c10l_status attention_backward(const c10l_plan *plan,
                               const c10l_native_attention_backward_args *args) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    Call call = call_of(plan, args, args->output, args->random_state);
    if (args->with_mask_grad) /* which is summed from an S that is not rounded */
        call.factor_dtype = C10L_FLOAT32;
    const auto in_batch = [&](const c10l_tensor *tensor) {
        return matrices_of(tensor, args->output, call.blocking.heads);
    };
    const Gradients results = {in_batch(plan->outputs[0]), in_batch(plan->outputs[1]),
                               in_batch(plan->outputs[2]),
                               args->with_mask_grad ? in_batch(plan->outputs[3]) : Matrices{}};
    const Matrices grad = in_batch(args->grad);
    if (!can_run(call) || !can_locate({grad, results.query, results.key, results.value}))
        return C10L_DECLINED;
    const Owned logsumexp(c10l_plan_contiguous(args->logsumexp, C10L_FLOAT32));
    CUDA_TRY(logsumexp.status());
    return differentiate(call, {grad, call.output, data_of<float>(logsumexp)}, results);
}

} // namespace

c10l_status cuda_register_attention(void) {
    return register_kernels({
        {"native_attention", untyped<attention>},
        {"native_attention_backward", untyped<attention_backward>},
    });
}
