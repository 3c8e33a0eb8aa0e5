/* cross_entropy and nll_loss with class indices as targets.
 *
 * Each target has a line of the input, along the classes. A line whose target is out of range is
 * reported, and then treated as ignored. */
#include "device/index_check.cuh"
#include "device/packets.cuh"
#include "device/registration.cuh"
#include "device/row_groups.cuh"

#include <float.h>
#include <math.h>

namespace {

constexpr int64_t IGNORED = -1;

/* A tensor as [batch, classes, inner], with any strides, in elements. */
struct Lines {
    void *data;
    int64_t inner;
    int64_t batch_stride;
    int64_t class_stride;
    int64_t inner_stride;

    __device__ int64_t offset_of(int64_t line, int64_t index) const {
        const int64_t batch = inner == 1 ? line : line / inner;
        return batch * batch_stride + (line - batch * inner) * inner_stride + index * class_stride;
    }

    template <typename T> __device__ Span<T> span_of(const Part &part) const {
        return {static_cast<T *>(data) + offset_of(part.row, part.first), part.length,
                class_stride};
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
            lines.inner_stride = c10l_stride(tensor, d);
        else if (c10l_size(tensor, d) > 1 &&
                 c10l_stride(tensor, d) != lines.inner * lines.inner_stride)
            lines.data = nullptr;
        lines.inner *= c10l_size(tensor, d);
    }
    return lines;
}

/* What every kernel here reads. */
struct LossInputs {
    Lines input;
    c10l_dtype dtype;
    int64_t count; /* of lines */
    int64_t classes;
    const void *targets;
    bool are_bytes; /* the targets are uint8, or else int64 */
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

/* Calls `body` with the LossInputs of an op's arguments. */
template <typename Args, typename Body>
c10l_status with_inputs(const c10l_plan *plan, const char *op, const Args *args, Body body) {
    const c10l_dtype target_dtype = c10l_tensor_dtype(args->target);
    if (!is_float(plan->dtype) || (target_dtype != C10L_INT64 && target_dtype != C10L_UINT8))
        return C10L_DECLINED;
    const bool merges = lines_of(args->input).data != nullptr;
    const Owned copy(merges ? C10L_NONE : c10l_plan_contiguous(args->input, plan->dtype));
    const c10l_tensor *input = merges ? args->input : copy;
    const Owned targets(c10l_plan_contiguous(args->target, target_dtype));
    const Owned weight(as_columns(plan, args->weight));
    CUDA_TRY(status_of({input, targets, weight}));
    LossInputs inputs = {lines_of(input),
                         plan->dtype,
                         c10l_numel(targets),
                         c10l_size(input, class_dim_of(input)),
                         data_of(targets),
                         target_dtype == C10L_UINT8,
                         args->ignore_index,
                         columns_of(weight),
                         {}};
    CUDA_TRY(make_index_check(plan, op, &inputs.check));
    return body(inputs);
}

/* Where the classes lie apart, the lines are usually adjacent, so each thread takes its own. */
RowGroups groups_of(const LossInputs &inputs) {
    /* Shorter parts give more threads, but each leaves statistics to be combined. */
    constexpr int64_t CLASSES_PER_THREAD = 128;
    return inputs.input.class_stride == 1
               ? row_groups_for(inputs.count, inputs.classes, inputs.dtype)
               : cut_rows(inputs.count, inputs.classes, CLASSES_PER_THREAD, 1);
}

__global__ void nll_losses(const LossInputs inputs, float *losses, float *weights) {
    for (int64_t line = grid_thread(); line < inputs.count; line += grid_stride()) {
        const int64_t target = inputs.target_of(line);
        const float weight = target == IGNORED ? 0 : inputs.weight_of(target);
        losses[line] = target == IGNORED ? 0 : (0 - inputs.input_at(line, target)) * weight;
        weights[line] = weight;
    }
}

c10l_status nll_loss(const c10l_plan *plan, const c10l_native_nll_loss_args *args) {
    return with_inputs(plan, "nll_loss", args, [&](const LossInputs &inputs) {
        return launch(plan, nll_losses, blocks_for(plan, inputs.count, BLOCK_SIZE), BLOCK_SIZE,
                      inputs, data_of<float>(plan->outputs[0]), data_of<float>(plan->outputs[1]));
    });
}

/* Sums over classes of exp(x - largest), and for smoothing of weight * (largest - x) and weight. */
enum { EXPONENTIALS, GAPS, WEIGHTS, SUM_COUNT };

struct Statistics {
    /* At least -FLT_MAX, so that a part with only -inf has exponentials of 0. The maximum skips a
     * NaN, which spreads through the sums. */
    float largest;
    Sums<SUM_COUNT> sums;
};

struct Larger {
    __device__ float operator()(float a, float b) const {
        return fmaxf(a, b);
    }
};

struct Forward {
    LossInputs inputs;
    RowGroups groups;
    float confidence;   /* 1 - smoothing */
    float uniform_mass; /* smoothing / classes */
    Statistics *of_parts;
    float *losses;
    float *weights;
    float *logsumexps;
    float *residuals;
};

template <typename T> __device__ Statistics statistics_of(const Forward &job, const Part &part) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    const RowGroups &groups = job.groups;
    const Span<T> logits = job.inputs.input.span_of<T>(part);
    const int start = logits.aligned_start() + groups.rank() * SIZE;
    logits.prefetch(start + groups.width * SIZE, groups.width * SIZE);
    float largest = -FLT_MAX;
#pragma unroll 1
    for (int at = start; at < part.length; at += groups.width * SIZE) {
        for (const float x : logits.load(at, -INFINITY).items)
            largest = fmaxf(largest, x);
    }
    largest = groups.all_reduce(largest, Larger{});
    Sums<SUM_COUNT> sums = {};
#pragma unroll 1
    for (int at = start; at < part.length; at += groups.width * SIZE) {
        for (const float x : logits.load(at, -INFINITY).items)
            sums.of[EXPONENTIALS] += expf(x - largest);
    }
    if (job.uniform_mass != 0) {
#pragma unroll 1
        for (int at = groups.rank(); at < part.length; at += groups.width) {
            const float weight = job.inputs.weight_of(part.first + at);
            sums.of[GAPS] += weight * (largest - widen(logits.data[at * logits.step]));
            sums.of[WEIGHTS] += weight;
        }
    }
    return {largest, groups.all_reduce(sums, Sum{})};
}

__device__ void write_line(const Forward &job, int64_t line, int64_t target, const Statistics &of) {
    if (target == IGNORED) {
        job.losses[line] = job.weights[line] = job.logsumexps[line] = job.residuals[line] = 0;
        return;
    }
    const float log_sum = of.sums.of[EXPONENTIALS] > 0 ? logf(of.sums.of[EXPONENTIALS]) : NAN;
    const float weight = job.inputs.weight_of(target);
    const float loss = (of.largest - job.inputs.input_at(line, target) + log_sum) * weight;
    const float of_all = fmaf(log_sum, of.sums.of[WEIGHTS], of.sums.of[GAPS]);
    job.losses[line] =
        job.uniform_mass == 0 ? loss : job.confidence * loss + job.uniform_mass * of_all;
    job.weights[line] = weight;

    /* Knuth's TwoSum: the residual is the exact rounding error of this addition. */
    const float logsumexp = of.largest + log_sum;
    const float added = logsumexp - of.largest;
    job.logsumexps[line] = logsumexp;
    job.residuals[line] = (of.largest - (logsumexp - added)) + (log_sum - added);
}

template <typename T>
__global__ void __launch_bounds__(MAX_GROUP_SIZE) cross_entropy_parts(const Forward job) {
    const RowGroups &groups = job.groups;
    groups.for_each_part([&](Part part) {
        const int64_t target = job.inputs.target_of(part.row);
        part.length = target == IGNORED ? 0 : part.length;
        const Statistics statistics = statistics_of<T>(job, part);
        if (!part.exists || groups.rank() != 0)
            return;
        if (groups.parts == 1)
            write_line(job, part.row, target, statistics);
        else
            job.of_parts[part.row * groups.parts + part.index] = statistics;
    });
}

/* Combines the statistics of a line's parts, rescaled to their common maximum. A warp takes a line.
 */
__global__ void combine_parts(const Forward job) {
    const int parts = job.groups.parts;
    const int lane = static_cast<int>(threadIdx.x % WARP_SIZE);
    for (int64_t line = grid_thread() / WARP_SIZE; line < job.groups.rows;
         line += grid_stride() / WARP_SIZE) {
        const Statistics *of_parts = job.of_parts + line * parts;
        Statistics total = {-FLT_MAX, {}};
#pragma unroll 1
        for (int i = lane; i < parts; i += WARP_SIZE)
            total.largest = fmaxf(total.largest, of_parts[i].largest);
        total.largest = warp_all_reduce(total.largest, Larger{});
#pragma unroll 1
        for (int i = lane; i < parts; i += WARP_SIZE) {
            const float gap = total.largest - of_parts[i].largest;
            Sums<SUM_COUNT> sums = of_parts[i].sums;
            sums.of[EXPONENTIALS] *= expf(-gap);
            sums.of[GAPS] += gap * sums.of[WEIGHTS];
            total.sums = total.sums + sums;
        }
        total.sums = warp_all_reduce(total.sums, Sum{});
        if (lane == 0)
            write_line(job, line, job.inputs.target_of(line), total);
    }
}

c10l_status cross_entropy(const c10l_plan *plan, const c10l_native_cross_entropy_args *args) {
    return with_inputs(plan, "cross_entropy", args, [&](const LossInputs &inputs) -> c10l_status {
        const RowGroups groups = groups_of(inputs);
        const Owned of_parts(
            scratch_if<Statistics>(groups.parts > 1, plan, groups.rows * groups.parts));
        CUDA_TRY(of_parts.status());
        const double smoothing = args->label_smoothing;
        const Forward job = {inputs,
                             groups,
                             static_cast<float>(1 - smoothing),
                             static_cast<float>(smoothing / static_cast<double>(inputs.classes)),
                             data_of<Statistics>(of_parts),
                             data_of<float>(plan->outputs[0]),
                             data_of<float>(plan->outputs[1]),
                             data_of<float>(plan->outputs[2]),
                             data_of<float>(plan->outputs[3])};
        CUDA_TRY(with_float_type(plan->dtype, [&](auto type) {
            return launch(plan, cross_entropy_parts<decltype(type)>, groups.blocks(plan),
                          groups.block_size(), job);
        }));
        if (groups.parts == 1)
            return C10L_OK;
        return launch(plan, combine_parts, blocks_for(plan, groups.rows, BLOCK_SIZE / WARP_SIZE),
                      BLOCK_SIZE, job);
    });
}

struct Backward {
    LossInputs inputs;
    RowGroups groups;
    float confidence;
    float smoothing;
    float uniform_mass;
    const float *mean_weight; /* NULL unless there are both weights and smoothing */
    const float *grads;
    const float *logsumexps;
    const float *residuals;
    Lines output;
};

/* The mean of the class weights. It is launched as a single block. */
__global__ void average_weights(const LossInputs inputs, float *mean) {
    double sum = 0;
    for (int64_t index = threadIdx.x; index < inputs.classes; index += blockDim.x)
        sum += inputs.weight_of(index);
    sum = block_all_reduce(sum, Sum{});
    if (threadIdx.x == 0)
        *mean = static_cast<float>(sum) / static_cast<float>(inputs.classes);
}

/* A logit's gradient is its probability * scale - its weight * spread, less `target_term` for the
 * target. */
template <typename T> __device__ void differentiate(const Backward &job, const Part &part) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    const LossInputs &inputs = job.inputs;
    const Span<T> logits = inputs.input.span_of<T>(part);
    const Span<T> output = job.output.span_of<T>(part);
    const int64_t target = inputs.target_of(part.row);
    const int64_t place = target - part.first;
    const int target_at = place >= 0 && place < part.length ? static_cast<int>(place) : -SIZE;
    const float grad = job.grads[part.row];
    const float logsumexp = job.logsumexps[part.row];
    const float residual = job.residuals[part.row];
    const float target_term =
        target == IGNORED ? 0 : grad * job.confidence * inputs.weight_of(target);
    const float smoothed = job.smoothing * (job.mean_weight ? *job.mean_weight : 1);
    const float scale = job.smoothing == 0 ? target_term : fmaf(grad, smoothed, target_term);
    const float spread = job.smoothing == 0 ? 0 : grad * job.uniform_mass;
    const int start = output.aligned_start() + job.groups.rank() * SIZE;
    const int stride = job.groups.width * SIZE;
    if (target != IGNORED)
        logits.prefetch(start + stride, stride);
#pragma unroll 1
    for (int at = start; at < part.length; at += stride) {
        FloatPacket<T> packet = {};
        if (target != IGNORED) {
            packet = logits.load(at);
            const FloatPacket<T> weights = job.mean_weight
                                               ? inputs.weight.load<T>(part.first, part.length, at)
                                               : FloatPacket<T>{};
#pragma unroll
            for (int i = 0; i < SIZE; i++) {
                const float probability = expf(packet.items[i] - logsumexp - residual);
                const float smoothing_term = job.mean_weight ? weights.items[i] * spread : spread;
                packet.items[i] =
                    probability * scale - smoothing_term - (at + i == target_at ? target_term : 0);
            }
        }
        output.store(at, packet);
    }
}

template <typename T>
__global__ void __launch_bounds__(MAX_GROUP_SIZE) differentiate_parts(const Backward job) {
    job.groups.for_each_part([&](const Part &part) { differentiate<T>(job, part); });
}

c10l_status backward(const c10l_plan *plan, const c10l_native_cross_entropy_backward_args *args) {
    return with_inputs(plan, "cross_entropy", args, [&](const LossInputs &inputs) -> c10l_status {
        const double smoothing = args->label_smoothing;
        const bool needs_mean = smoothing > 0 && args->weight != C10L_NONE;
        const Owned grads(c10l_plan_contiguous(args->grad, C10L_FLOAT32));
        const Owned logsumexps(c10l_plan_contiguous(args->logsumexp, C10L_FLOAT32));
        const Owned residuals(c10l_plan_contiguous(args->residual, C10L_FLOAT32));
        const Owned mean(scratch_if<float>(needs_mean, plan, 1));
        CUDA_TRY(status_of({grads, logsumexps, residuals, mean}));
        constexpr int LARGEST_BLOCK = 1024;
        if (needs_mean)
            CUDA_TRY(launch(plan, average_weights, 1, LARGEST_BLOCK, inputs, data_of<float>(mean)));
        const Backward job = {inputs,
                              groups_of(inputs),
                              static_cast<float>(1 - smoothing),
                              static_cast<float>(smoothing),
                              static_cast<float>(smoothing / static_cast<double>(inputs.classes)),
                              data_of<float>(mean),
                              data_of<float>(grads),
                              data_of<float>(logsumexps),
                              data_of<float>(residuals),
                              lines_of(plan->outputs[0])};
        return with_float_type(plan->dtype, [&](auto type) {
            return launch(plan, differentiate_parts<decltype(type)>, job.groups.blocks(plan),
                          job.groups.block_size(), job);
        });
    });
}

} // namespace

c10l_status cuda_register_class_loss(void) {
    return register_kernels({
        {"native_cross_entropy", untyped<cross_entropy>},
        {"native_cross_entropy_backward", untyped<backward>},
        {"native_nll_loss", untyped<nll_loss>},
    });
}
