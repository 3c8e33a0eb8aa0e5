/* The losses of a class index. Each has a line of the input, along the classes. A line whose index
 * is bad is reported, and then treated as ignored. */
#pragma once

#include "device/strips.cuh"
#include "device/teams.cuh"

#include <float.h>
#include <math.h>

namespace {
namespace class_loss {

constexpr int THREADS = 256;
constexpr int64_t IGNORED = -1;

/* A tensor as [batch, classes, inner], with any steps. */
struct Lines {
    void *data;
    int64_t inner;
    int64_t batch_step;
    int64_t class_step;
    int64_t inner_step;

    __device__ int64_t offset_of(int64_t line, int64_t index) const {
        const int64_t batch = inner == 1 ? line : line / inner;
        return batch * batch_step + (line - batch * inner) * inner_step + index * class_step;
    }

    template <typename T> __device__ Run<T> run_of(const Part &part) const {
        return {static_cast<T *>(data) + offset_of(part.row, part.first), part.length, class_step};
    }
};

int64_t class_dim_of(const c10l_tensor *tensor) {
    return c10l_dim(tensor) == 1 ? 0 : 1;
}

/* The data is NULL if the inner dimensions do not merge. */
Lines lines_of(const c10l_tensor *tensor) {
    Lines lines = {data_of(tensor), 1, c10l_stride(tensor, 0),
                   c10l_stride(tensor, class_dim_of(tensor)), 0};
    for (int64_t d = c10l_dim(tensor) - 1; d >= 2; d--) {
        if (lines.inner == 1)
            lines.inner_step = c10l_stride(tensor, d);
        else if (c10l_size(tensor, d) > 1 &&
                 c10l_stride(tensor, d) != lines.inner * lines.inner_step)
            lines.data = nullptr;
        lines.inner *= c10l_size(tensor, d);
    }
    return lines;
}

/* What every kernel here reads. */
struct Choices {
    Lines input;
    c10l_dtype dtype;
    int64_t count; /* of lines */
    int64_t classes;
    const void *targets;
    bool are_bytes; /* or else int64 */
    int64_t ignore_index;
    Columns weight;
    IndexCheck check;

    __device__ int64_t target_of(int64_t line) const {
        const int64_t target = are_bytes ? static_cast<const uint8_t *>(targets)[line]
                                         : static_cast<const int64_t *>(targets)[line];
        return target != ignore_index && check.accepts(target, classes) ? target : IGNORED;
    }

    __device__ float input_at(int64_t line, int64_t index) const {
        return load_float(input.data, dtype, input.offset_of(line, index));
    }

    __device__ float weight_of(int64_t index) const {
        return weight.data ? load_float(weight.data, weight.dtype, index) : 1;
    }
};

/* Calls `body` with the Choices of an op's arguments. */
template <typename Args, typename Body>
c10l_status with_choices(const c10l_plan *plan, const char *op, const Args *args, Body body) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const c10l_dtype target_dtype = c10l_tensor_dtype(args->target);
    const bool merges = lines_of(args->input).data != nullptr;
    const Owned copy(merges ? C10L_NONE : c10l_plan_contiguous(args->input, plan->dtype));
    const c10l_tensor *input = merges ? args->input : copy;
    const Owned targets(c10l_plan_contiguous(args->target, target_dtype));
    const Owned weight(as_columns(plan, args->weight));
    CUDA_TRY(status_of({input, targets, weight}));
    Choices choices = {lines_of(input),
                       plan->dtype,
                       c10l_numel(targets),
                       c10l_size(input, class_dim_of(input)),
                       data_of(targets),
                       target_dtype == C10L_UINT8,
                       args->ignore_index,
                       columns_of(weight),
                       {}};
    CUDA_TRY(make_index_check(plan, op, &choices.check));
    return body(choices);
}

/* Where the classes lie apart, the lines are usually adjacent, so each thread takes its own. */
Teams teams_of(const Choices &choices) {
    constexpr int64_t CLASSES_OF_A_THREAD = 128;
    return choices.input.class_step == 1
               ? teams_for(choices.count, choices.classes, choices.dtype)
               : cut_rows(choices.count, choices.classes, CLASSES_OF_A_THREAD, 1);
}

__global__ void pick_losses(const Choices choices, float *losses, float *weights) {
    for (int64_t line = first_task(); line < choices.count; line += task_stride()) {
        const int64_t target = choices.target_of(line);
        const float weight = target == IGNORED ? 0 : choices.weight_of(target);
        losses[line] = target == IGNORED ? 0 : (0 - choices.input_at(line, target)) * weight;
        weights[line] = weight;
    }
}

c10l_status nll_loss(const c10l_plan *plan, const c10l_native_nll_loss_args *args) {
    return with_choices(plan, "nll_loss", args, [&](const Choices &choices) {
        return launch(plan, pick_losses, blocks_for(plan, choices.count, THREADS), THREADS, choices,
                      data_of<float>(plan->outputs[0]), data_of<float>(plan->outputs[1]));
    });
}

/* Sums over classes of exp(x - largest), and for smoothing of weight * (largest - x) and weight. */
enum { POWERS, GAPS, WEIGHTS, SUM_COUNT };

struct Measures {
    /* At least -FLT_MAX, so that a part with only -inf has powers of 0. It passes over a NaN, which
     * spreads through the sums. */
    float largest;
    Sums<SUM_COUNT> sums;
};

struct Larger {
    __device__ float operator()(float a, float b) const {
        return fmaxf(a, b);
    }
};

struct Forward {
    Choices choices;
    Teams teams;
    float kept;  /* 1 - smoothing */
    float share; /* smoothing / classes */
    Measures *of_parts;
    float *losses;
    float *weights;
    float *logsumexps;
    float *residuals;
};

template <typename T> __device__ Measures measure(const Forward &job, const Part &part) {
    constexpr int SIZE = Strip<T>::SIZE;
    const Teams &teams = job.teams;
    const Run<T> logits = job.choices.input.run_of<T>(part);
    const int start = logits.aligned_start() + teams.member() * SIZE;
    logits.prefetch(start + teams.width * SIZE, teams.width * SIZE);
    float largest = -FLT_MAX;
#pragma unroll 1
    for (int at = start; at < part.length; at += teams.width * SIZE) {
        for (const float x : logits.load(at, -INFINITY).items)
            largest = fmaxf(largest, x);
    }
    largest = teams.joined(largest, Larger{});
    Sums<SUM_COUNT> sums = {};
#pragma unroll 1
    for (int at = start; at < part.length; at += teams.width * SIZE) {
        for (const float x : logits.load(at, -INFINITY).items)
            sums.of[POWERS] += expf(x - largest);
    }
    if (job.share != 0) {
#pragma unroll 1
        for (int at = teams.member(); at < part.length; at += teams.width) {
            const float weight = job.choices.weight_of(part.first + at);
            sums.of[GAPS] += weight * (largest - widen(logits.data[at * logits.step]));
            sums.of[WEIGHTS] += weight;
        }
    }
    return {largest, teams.joined(sums, Sum{})};
}

__device__ void write_line(const Forward &job, int64_t line, int64_t target, const Measures &of) {
    if (target == IGNORED) {
        job.losses[line] = job.weights[line] = job.logsumexps[line] = job.residuals[line] = 0;
        return;
    }
    const float log_sum = of.sums.of[POWERS] > 0 ? logf(of.sums.of[POWERS]) : NAN;
    const float weight = job.choices.weight_of(target);
    const float loss = (of.largest - job.choices.input_at(line, target) + log_sum) * weight;
    const float of_all = fmaf(log_sum, of.sums.of[WEIGHTS], of.sums.of[GAPS]);
    job.losses[line] = job.share == 0 ? loss : job.kept * loss + job.share * of_all;
    job.weights[line] = weight;

    /* The exact error of the addition, whichever term is the larger. */
    const float logsumexp = of.largest + log_sum;
    const float added = logsumexp - of.largest;
    job.logsumexps[line] = logsumexp;
    job.residuals[line] = (of.largest - (logsumexp - added)) + (log_sum - added);
}

template <typename T>
__global__ void __launch_bounds__(WIDEST_TEAM) score_parts(const Forward job) {
    const Teams &teams = job.teams;
    teams.for_each_part([&](Part part) {
        const int64_t target = job.choices.target_of(part.row);
        part.length = target == IGNORED ? 0 : part.length;
        const Measures measures = measure<T>(job, part);
        if (!part.exists || teams.member() != 0)
            return;
        if (teams.parts == 1)
            write_line(job, part.row, target, measures);
        else
            job.of_parts[part.row * teams.parts + part.index] = measures;
    });
}

/* A warp takes a line. */
__global__ void join_parts(const Forward job) {
    const int parts = job.teams.parts;
    const int lane = static_cast<int>(threadIdx.x % WARP);
    for (int64_t line = first_task() / WARP; line < job.teams.rows; line += task_stride() / WARP) {
        const Measures *of_parts = job.of_parts + line * parts;
        Measures total = {-FLT_MAX, {}};
#pragma unroll 1
        for (int i = lane; i < parts; i += WARP)
            total.largest = fmaxf(total.largest, of_parts[i].largest);
        total.largest = join_warp(total.largest, Larger{});
#pragma unroll 1
        for (int i = lane; i < parts; i += WARP) {
            const float gap = total.largest - of_parts[i].largest;
            Sums<SUM_COUNT> sums = of_parts[i].sums;
            sums.of[POWERS] *= expf(-gap);
            sums.of[GAPS] += gap * sums.of[WEIGHTS];
            total.sums = total.sums + sums;
        }
        total.sums = join_warp(total.sums, Sum{});
        if (lane == 0)
            write_line(job, line, job.choices.target_of(line), total);
    }
}

c10l_status cross_entropy(const c10l_plan *plan, const c10l_native_cross_entropy_args *args) {
    return with_choices(plan, "cross_entropy", args, [&](const Choices &choices) -> c10l_status {
        const Teams teams = teams_of(choices);
        const Owned of_parts(scratch_if<Measures>(teams.parts > 1, plan, teams.rows * teams.parts));
        CUDA_TRY(of_parts.status());
        const double smoothing = args->label_smoothing;
        const Forward job = {choices,
                             teams,
                             static_cast<float>(1 - smoothing),
                             static_cast<float>(smoothing / static_cast<double>(choices.classes)),
                             data_of<Measures>(of_parts),
                             data_of<float>(plan->outputs[0]),
                             data_of<float>(plan->outputs[1]),
                             data_of<float>(plan->outputs[2]),
                             data_of<float>(plan->outputs[3])};
        CUDA_TRY(with_float_type(plan->dtype, [&](auto type) {
            return launch(plan, score_parts<decltype(type)>, teams.blocks(plan), teams.block_size(),
                          job);
        }));
        if (teams.parts == 1)
            return C10L_OK;
        return launch(plan, join_parts, blocks_for(plan, teams.rows, THREADS / WARP), THREADS, job);
    });
}

struct Backward {
    Choices choices;
    Teams teams;
    float kept;
    float smoothing;
    float share;
    const float *mean_weight; /* NULL unless there are both weights and smoothing */
    const float *grads;
    const float *logsumexps;
    const float *residuals;
    Lines output;
};

/* For one block. */
__global__ void average_weights(const Choices choices, float *mean) {
    double sum = 0;
    for (int64_t index = threadIdx.x; index < choices.classes; index += blockDim.x)
        sum += choices.weight_of(index);
    sum = join_block(sum, Sum{});
    if (threadIdx.x == 0)
        *mean = static_cast<float>(sum) / static_cast<float>(choices.classes);
}

/* A logit's gradient is its probability * scale - its weight * spread, less `picked` for the
 * target. */
template <typename T> __device__ void differentiate(const Backward &job, const Part &part) {
    constexpr int SIZE = Strip<T>::SIZE;
    const Choices &choices = job.choices;
    const Run<T> logits = choices.input.run_of<T>(part);
    const Run<T> output = job.output.run_of<T>(part);
    const int64_t target = choices.target_of(part.row);
    const int64_t place = target - part.first;
    const int target_at = place >= 0 && place < part.length ? static_cast<int>(place) : -SIZE;
    const float grad = job.grads[part.row];
    const float logsumexp = job.logsumexps[part.row];
    const float residual = job.residuals[part.row];
    const float picked = target == IGNORED ? 0 : grad * job.kept * choices.weight_of(target);
    const float smoothed = job.smoothing * (job.mean_weight ? *job.mean_weight : 1);
    const float scale = job.smoothing == 0 ? picked : fmaf(grad, smoothed, picked);
    const float spread = job.smoothing == 0 ? 0 : grad * job.share;
    const int start = output.aligned_start() + job.teams.member() * SIZE;
    const int stride = job.teams.width * SIZE;
    if (target != IGNORED)
        logits.prefetch(start + stride, stride);
#pragma unroll 1
    for (int at = start; at < part.length; at += stride) {
        Strip<T> strip = {};
        if (target != IGNORED) {
            strip = logits.load(at);
            const Strip<T> weights =
                job.mean_weight ? choices.weight.load<T>(part.first, part.length, at) : Strip<T>{};
#pragma unroll
            for (int i = 0; i < SIZE; i++) {
                const float probability = expf(strip.items[i] - logsumexp - residual);
                const float level = job.mean_weight ? weights.items[i] * spread : spread;
                strip.items[i] = probability * scale - level - (at + i == target_at ? picked : 0);
            }
        }
        output.store(at, strip);
    }
}

template <typename T>
__global__ void __launch_bounds__(WIDEST_TEAM) differentiate_parts(const Backward job) {
    job.teams.for_each_part([&](const Part &part) { differentiate<T>(job, part); });
}

c10l_status backward(const c10l_plan *plan, const c10l_native_cross_entropy_backward_args *args) {
    return with_choices(plan, "cross_entropy", args, [&](const Choices &choices) -> c10l_status {
        const double smoothing = args->label_smoothing;
        const bool needs_mean = smoothing > 0 && args->weight != C10L_NONE;
        const Owned grads(c10l_plan_contiguous(args->grad, C10L_FLOAT32));
        const Owned logsumexps(c10l_plan_contiguous(args->logsumexp, C10L_FLOAT32));
        const Owned residuals(c10l_plan_contiguous(args->residual, C10L_FLOAT32));
        const Owned mean(scratch_if<float>(needs_mean, plan, 1));
        CUDA_TRY(status_of({grads, logsumexps, residuals, mean}));
        if (needs_mean)
            CUDA_TRY(launch(plan, average_weights, 1, 1024, choices, data_of<float>(mean)));
        const Backward job = {choices,
                              teams_of(choices),
                              static_cast<float>(1 - smoothing),
                              static_cast<float>(smoothing),
                              static_cast<float>(smoothing / static_cast<double>(choices.classes)),
                              data_of<float>(mean),
                              data_of<float>(grads),
                              data_of<float>(logsumexps),
                              data_of<float>(residuals),
                              lines_of(plan->outputs[0])};
        return with_float_type(plan->dtype, [&](auto type) {
            return launch(plan, differentiate_parts<decltype(type)>, job.teams.blocks(plan),
                          job.teams.block_size(), job);
        });
    });
}

} // namespace class_loss
} // namespace
