/* Padding with a tensor's own elements, and its gradient, which gathers each element's copies. A
 * constant border needs no kernel of its own. */
#pragma once

#include "device/byte_walk.cuh"
#include "device/planes.cuh"
#include "device/registration.cuh"

#include <c10lite/internal_ops.h>
#include <string.h>

namespace {

enum class PadMode { REFLECT, REPLICATE, CIRCULAR };

/* Position p of the result stands at p - before in the input. If that is outside [first, last], the
 * mode leads it back in. */
struct PadAxis {
    int before = 0;
    int first = 0;
    int last = 0;

    __device__ int source_of(PadMode mode, int position) const {
        const int at = position - before;
        const int edge = at < first ? first : at > last ? last : at;
        if (at == edge || mode == PadMode::REPLICATE)
            return edge;
        return mode == PadMode::REFLECT ? 2 * edge - at : first + within_period(at - first);
    }

    /* The first position of the result, from `start` on, that copies `source`. If there is none, it
     * is past the result's end. */
    __device__ int next_copy(PadMode mode, int source, int start) const {
        constexpr int NONE = INT32_MAX;
        const int at = start - before;
        if (mode == PadMode::CIRCULAR)
            return source < first || source > last ? NONE : start + within_period(source - at);
        if (at <= source && mode == PadMode::REFLECT)
            return before + (at <= -source ? -source : source);
        if (at <= source)
            return source == 0 ? start : before + source;
        if (mode == PadMode::REFLECT)
            return at <= 2 * last - source ? before + 2 * last - source : NONE;
        return source == last ? start : NONE;
    }

  private:
    __device__ int within_period(int distance) const {
        const int period = last - first + 1;
        const int rest = distance % period;
        return rest < 0 ? rest + period : rest;
    }
};

/* Both tensors are contiguous. The dimensions before the padded ones count as the samples, and
 * those after them as the channels. */
struct Border {
    Planes plain;
    Planes padded;
    PadMode mode;
    PadAxis along[AXES];
};

struct CopyToBorder : Border {
    int item_size;

    __device__ void operator()(const Place &place) const {
        Point source;
#pragma unroll
        for (int axis = 0; axis < AXES; axis++)
            source.along[axis] = along[axis].source_of(mode, place.point.along[axis]);
        copy_bytes(static_cast<char *>(padded.data) + padded.offset_of(place) * item_size,
                   static_cast<char *>(plain.data) + plain.offset_of(place.at(source)) * item_size,
                   item_size);
    }
};

struct GatherBorder : Border {
    template <int axis> __device__ float sum_copies(const Point &source, Place copy) const {
        if constexpr (axis == AXES) {
            return padded.load(copy);
        } else {
            float sum = 0;
            int &at = copy.point.along[axis];
#pragma unroll 1
            for (at = along[axis].next_copy(mode, source.along[axis], 0);
                 at < padded.sizes.point.along[axis];
                 at = along[axis].next_copy(mode, source.along[axis], at + 1))
                sum += sum_copies<axis + 1>(source, copy);
            return sum;
        }
    }

    __device__ void operator()(const Place &place) const {
        plain.store(place, sum_copies<0>(place.point, place));
    }
};

/* As in PyTorch, a circular border repeats what cropping leaves, and the others are made first. */
PadAxis describe_pad_axis(PadMode mode, int64_t size, int64_t padded_size, int64_t before,
                          int64_t after) {
    /* Beyond these bounds a replicated border only repeats one end, and an int could overflow. */
    if (mode == PadMode::REPLICATE)
        before = std::clamp(before, -size, padded_size);
    PadAxis axis = {static_cast<int>(before), 0, static_cast<int>(size - 1)};
    if (mode == PadMode::CIRCULAR && padded_size > 0) {
        axis.first -= static_cast<int>(std::min<int64_t>(before, 0));
        axis.last += static_cast<int>(std::min<int64_t>(after, 0));
    }
    return axis;
}

/* Declines sizes that are too large for a Place. */
c10l_status describe_border(Border *border, const c10l_tensor *plain, const c10l_tensor *padded,
                            c10l_ints pad, const char *mode) {
    if (!has_small_extents({plain, padded}))
        return C10L_DECLINED;
    border->mode = strcmp(mode, "reflect") == 0     ? PadMode::REFLECT
                   : strcmp(mode, "replicate") == 0 ? PadMode::REPLICATE
                                                    : PadMode::CIRCULAR;
    int64_t samples = 1, channels = 1;
    Point sizes = {{1, 1, 1}}, padded_sizes = {{1, 1, 1}};
    int axis = AXES;
    for (int64_t d = c10l_dim(plain) - 1, i = 0; d >= 0; d--, i += 2) {
        const int64_t size = c10l_size(plain, d);
        if (i >= pad.count) {
            samples *= size;
        } else if (axis == AXES && pad.items[i] == 0 && pad.items[i + 1] == 0) {
            channels *= size;
        } else {
            axis--;
            sizes.along[axis] = static_cast<int>(size);
            padded_sizes.along[axis] = static_cast<int>(c10l_size(padded, d));
            border->along[axis] = describe_pad_axis(border->mode, size, padded_sizes.along[axis],
                                                    pad.items[i], pad.items[i + 1]);
        }
    }
    if (samples > MAX_EXTENT || channels > MAX_EXTENT)
        return C10L_DECLINED;
    const auto planes_of = [&](const c10l_tensor *tensor, const Point &plane) {
        return Planes::dense(c10l_data(tensor), c10l_tensor_dtype(tensor),
                             {static_cast<int>(samples), static_cast<int>(channels), plane}, true);
    };
    border->plain = planes_of(plain, sizes);
    border->padded = planes_of(padded, padded_sizes);
    return C10L_OK;
}

c10l_status pad_from_inside(const c10l_plan *plan, const c10l_pad_from_inside_args *args) {
    const c10l_dtype dtype = c10l_tensor_dtype(args->self);
    const Owned input(c10l_plan_contiguous(args->self, dtype));
    CUDA_TRY(input.status());
    CopyToBorder job = {{}, static_cast<int>(c10l_dtype_size(dtype))};
    if (reinterpret_cast<uintptr_t>(c10l_data(input)) % job.item_size != 0)
        return C10L_DECLINED; /* a complex tensor need only be aligned as its parts are */
    CUDA_TRY(describe_border(&job, input, plan->outputs[0], args->pad, args->mode));
    return for_each_place(plan, job.padded, job);
}

c10l_status pad_backward(const c10l_plan *plan, const c10l_pad_from_inside_backward_args *args) {
    const c10l_dtype dtype = c10l_tensor_dtype(args->grad_output);
    if (!is_float(dtype))
        return C10L_DECLINED;
    const Owned grad(c10l_plan_contiguous(args->grad_output, dtype));
    CUDA_TRY(grad.status());
    GatherBorder job = {};
    CUDA_TRY(describe_border(&job, plan->outputs[0], grad, args->pad, args->mode));
    return for_each_place(plan, job.plain, job);
}

c10l_status register_pad() {
    return register_kernels({
        {C10L_SCHEMA_pad_from_inside, untyped<pad_from_inside>},
        {C10L_SCHEMA_pad_from_inside_backward, untyped<pad_backward>},
    });
}

} // namespace
