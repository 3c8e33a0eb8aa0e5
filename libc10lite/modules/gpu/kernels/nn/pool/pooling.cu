/* Max, average and adaptive pooling, with a thread for each output. Their gradients have a thread
 * for each input, which gathers from the outputs that read it. */
#include "device/registration.cuh"
#include "device/window.cuh"
#include "kernels/nn/pool/max_pool_backward.cuh"

#include <c10lite/internal_ops.h>

namespace {

struct PoolingOptions {
    int64_t axes;
    WindowOptions window; /* adaptive pooling has no kernel size */
    bool counts_padding;
    int64_t divisor; /* of each sum, or 0 to divide by the count of its terms */
};

struct Pooling {
    Planes inputs;
    Planes outputs;
    Window window; /* if adaptive, only its sizes and outputs count */
    bool is_adaptive;
    bool counts_padding;
    float divisor;

    /* An output reads every `dilation`-th position of this. */
    __device__ Interval read_by(const WindowAxis &axis, int output) const {
        if (is_adaptive)
            return scaled(output, axis.outputs, axis.size);
        const int start = axis.position_of(output, 0);
        const int end = axis.position_of(output, axis.kernel - 1) + 1;
        const int skipped =
            start < 0 ? static_cast<int>(axis.by_dilation.divide(axis.dilation - 1 - start)) : 0;
        return {axis.position_of(output, skipped), end < axis.size ? end : axis.size};
    }

    /* For a window with no dilation. */
    __device__ Interval readers_of(const WindowAxis &axis, int position) const {
        if (is_adaptive)
            return scaled(position, axis.size, axis.outputs);
        const int padded = position + axis.padding;
        const int begin = padded < axis.kernel
                              ? 0
                              : static_cast<int>(axis.by_stride.divide(padded - axis.kernel)) + 1;
        const int end = static_cast<int>(axis.by_stride.divide(padded)) + 1;
        return {begin, end < axis.outputs ? end : axis.outputs};
    }

    /* What an average takes the number of its positions along an axis to be. */
    __device__ int terms_of(const WindowAxis &axis, int output) const {
        if (counts_padding) {
            const int room = axis.size + axis.padding - axis.position_of(output, 0);
            return axis.kernel < room ? axis.kernel : room;
        }
        const Interval read = read_by(axis, output);
        return read.end - read.begin;
    }

    __device__ float divisor_of(const Point &output) const {
        if (divisor != 0)
            return divisor;
        float count = 1;
#pragma unroll
        for (int axis = 0; axis < AXES; axis++)
            count *= static_cast<float>(terms_of(window.along[axis], output.along[axis]));
        return count;
    }

    __device__ void find_inputs(const Point &output, Interval (&box)[AXES]) const {
#pragma unroll
        for (int axis = 0; axis < AXES; axis++)
            box[axis] = read_by(window.along[axis], output.along[axis]);
    }

  private:
    /* Of `to` equal parts of an axis, those that overlap the part `index` of `from`. */
    static __device__ Interval scaled(int index, int from, int to) {
        return {static_cast<int>(int64_t{index} * to / from),
                static_cast<int>(ceil_div((int64_t{index} + 1) * to, from))};
    }
};

/* The first largest element wins, or the last NaN. */
struct Maxima {
    Pooling pooling;
    Planes indices; /* no data if they are not wanted */

    __device__ void operator()(const Place &place) const {
        const WindowAxis *axes = pooling.window.along;
        Interval box[AXES];
        pooling.find_inputs(place.point, box);
        float largest = -INFINITY;
        int64_t winner = -1;
#pragma unroll 1
        for (int z = box[0].begin; z < box[0].end; z += axes[0].dilation) {
#pragma unroll 1
            for (int y = box[1].begin; y < box[1].end; y += axes[1].dilation) {
#pragma unroll 1
                for (int x = box[2].begin; x < box[2].end; x += axes[2].dilation) {
                    const Point point = {{z, y, x}};
                    const float value = pooling.inputs.load(place.at(point));
                    if (winner < 0 || value > largest || isnan(value)) {
                        largest = value;
                        winner = point.index_in(pooling.inputs.sizes.point);
                    }
                }
            }
        }
        pooling.outputs.store(place, largest);
        if (indices.data)
            indices.item<int64_t>(place) = winner;
    }
};

struct Averages {
    Pooling pooling;

    __device__ void operator()(const Place &place) const {
        Interval box[AXES];
        pooling.find_inputs(place.point, box);
        const float sum =
            sum_over(box, [&](const Point &point) { return pooling.inputs.load(place.at(point)); });
        pooling.outputs.store(place, sum / pooling.divisor_of(place.point));
    }
};

/* The inputs and outputs of its pooling are the gradients. */
struct GatherAverages {
    Pooling pooling;

    __device__ void operator()(const Place &place) const {
        Interval box[AXES];
#pragma unroll
        for (int axis = 0; axis < AXES; axis++)
            box[axis] = pooling.readers_of(pooling.window.along[axis], place.point.along[axis]);
        pooling.inputs.store(place, sum_over(box, [&](const Point &output) {
                                 return pooling.outputs.load(place.at(output)) /
                                        pooling.divisor_of(output);
                             }));
    }
};

c10l_status describe(Pooling *pooling, const c10l_tensor *inputs, const c10l_tensor *outputs,
                     const PoolingOptions &options) {
    if (!is_float(c10l_tensor_dtype(inputs)) || !has_small_extents({inputs, outputs}))
        return C10L_DECLINED;
    *pooling = {Planes::of(inputs, options.axes),
                Planes::of(outputs, options.axes),
                {},
                options.window.kernel_size.count == 0,
                options.counts_padding,
                static_cast<float>(options.divisor)};
    return pooling->window.read(options.axes, pooling->inputs.sizes.point,
                                pooling->outputs.sizes.point, options.window);
}

c10l_status take_maxima(const c10l_plan *plan, const c10l_tensor *input,
                        const PoolingOptions &options) {
    Maxima job = {};
    CUDA_TRY(describe(&job.pooling, input, plan->outputs[0], options));
    if (plan->output_count > 1)
        job.indices = Planes::of(plan->outputs[1], options.axes);
    return for_each_place(plan, job.pooling.outputs, job);
}

c10l_status take_averages(const c10l_plan *plan, const c10l_tensor *input,
                          const PoolingOptions &options) {
    Averages job = {};
    CUDA_TRY(describe(&job.pooling, input, plan->outputs[0], options));
    return for_each_place(plan, job.pooling.outputs, job);
}

c10l_status gather_averages(const c10l_plan *plan, const c10l_tensor *grad,
                            const PoolingOptions &options) {
    GatherAverages job = {};
    CUDA_TRY(describe(&job.pooling, plan->outputs[0], grad, options));
    return for_each_place(plan, job.pooling.inputs, job);
}

/* Most ops come twice: for two axes, and with the number as an argument. */
template <typename Args> auto axes_of(const Args *args) -> decltype(args->axes) {
    return args->axes;
}

int64_t axes_of(const void *) {
    return 2;
}

template <typename Args> PoolingOptions options_of_average(const Args *args) {
    return {axes_of(args),
            {args->kernel_size, args->stride, args->padding, {}},
            args->count_include_pad,
            args->divisor_override.present ? args->divisor_override.value : 0};
}

PoolingOptions adaptive(int64_t axes) {
    return {axes, {}, false, 0};
}

template <typename Args> c10l_status max_pool(const c10l_plan *plan, const Args *args) {
    const WindowOptions window = {args->kernel_size, args->stride, args->padding, args->dilation};
    return take_maxima(plan, args->self, {axes_of(args), window, false, 0});
}

c10l_status adaptive_max_pool(const c10l_plan *plan, const c10l_adaptive_max_pool_args *args) {
    return take_maxima(plan, args->self, adaptive(args->axes));
}

template <typename Args> c10l_status max_backward(const c10l_plan *plan, const Args *args) {
    return max_pool_backward(plan, args->grad_output, args->indices, axes_of(args));
}

template <typename Args> c10l_status avg_pool(const c10l_plan *plan, const Args *args) {
    return take_averages(plan, args->self, options_of_average(args));
}

template <typename Args> c10l_status avg_backward(const c10l_plan *plan, const Args *args) {
    return gather_averages(plan, args->grad_output, options_of_average(args));
}

template <typename Args> c10l_status adaptive_avg_pool(const c10l_plan *plan, const Args *args) {
    return take_averages(plan, args->self, adaptive(axes_of(args)));
}

template <typename Args> c10l_status adaptive_backward(const c10l_plan *plan, const Args *args) {
    return gather_averages(plan, args->grad_output, adaptive(axes_of(args)));
}

} // namespace

c10l_status cuda_register_pooling(void) {
    return register_kernels({
        {"adaptive_avg_pool2d.uneven",
         untyped<adaptive_avg_pool<c10l_adaptive_avg_pool2d_uneven_args>>},
        {"adaptive_avg_pool2d_backward",
         untyped<adaptive_backward<c10l_adaptive_avg_pool2d_backward_args>>},
        {"avg_pool2d", untyped<avg_pool<c10l_avg_pool2d_args>>},
        {"avg_pool2d_backward", untyped<avg_backward<c10l_avg_pool2d_backward_args>>},
        {"max_pool2d.indices", untyped<max_pool<c10l_max_pool2d_indices_args>>},
        {"max_pool2d.values", untyped<max_pool<c10l_max_pool2d_values_args>>},
        {"max_pool2d_backward", untyped<max_backward<c10l_max_pool2d_backward_args>>},
        {C10L_SCHEMA_adaptive_avg_pool, untyped<adaptive_avg_pool<c10l_adaptive_avg_pool_args>>},
        {C10L_SCHEMA_adaptive_avg_pool_backward,
         untyped<adaptive_backward<c10l_adaptive_avg_pool_backward_args>>},
        {C10L_SCHEMA_adaptive_max_pool, untyped<adaptive_max_pool>},
        {C10L_SCHEMA_avg_pool, untyped<avg_pool<c10l_avg_pool_args>>},
        {C10L_SCHEMA_avg_pool_backward, untyped<avg_backward<c10l_avg_pool_backward_args>>},
        {C10L_SCHEMA_max_pool_backward, untyped<max_backward<c10l_max_pool_backward_args>>},
        {C10L_SCHEMA_max_pool_indices, untyped<max_pool<c10l_max_pool_indices_args>>},
        {C10L_SCHEMA_max_pool_values, untyped<max_pool<c10l_max_pool_values_args>>},
    });
}
