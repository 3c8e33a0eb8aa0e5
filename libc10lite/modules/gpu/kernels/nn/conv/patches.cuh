/* Unfolding the patches that a window covers into matrices, and folding them back. These are the
 * steps of convolution, and the ops im2col and col2im. */
#pragma once

#include "device/registration.cuh"
#include "device/window.cuh"

namespace {

/* An element for each sample, channel, tap and output of a window. Strides count elements. */
struct Patches {
    void *data;
    Window window;
    Modulus group_channels;
    int64_t group_stride;
    int64_t channel_stride; /* within a group */
    int64_t tap_stride;
    int64_t sample_stride;
    int64_t output_stride;

    /* The offset of the first tap of the first output, for a place's sample and channel. */
    __device__ int64_t start_of(const Place &place) const {
        int64_t group = place.channel;
        const int64_t channel = group_channels.take_from(group);
        return group * group_stride + channel * channel_stride + place.sample * sample_stride;
    }
};

/* A thread copies the taps of one output. */
template <typename Bits> struct Unfold {
    Patches patches;
    Planes images;

    __device__ void operator()(const Place &place) const {
        const Window &window = patches.window;
        int64_t to = patches.start_of(place) +
                     place.point.index_in(window.outputs()) * patches.output_stride;
        window.for_each_tap([&](const Point &tap) {
            const Point from = window.position_of(place.point, tap);
            static_cast<Bits *>(patches.data)[to] =
                window.has(from) ? images.item<Bits>(place.at(from)) : Bits{0};
            to += patches.tap_stride;
        });
    }
};

c10l_status unfold(const c10l_plan *plan, const Patches &patches, const Planes &images) {
    const Place sizes = {images.sizes.sample, images.sizes.channel, patches.window.outputs()};
    const bool channels_last = patches.channel_stride < patches.output_stride;
    if (images.dtype == C10L_FLOAT32)
        return for_each_place(plan, sizes, channels_last, Unfold<uint32_t>{patches, images});
    return for_each_place(plan, sizes, channels_last, Unfold<uint16_t>{patches, images});
}

/* A value for each channel, in the images' dtype. */
struct Bias {
    const void *data = nullptr; /* NULL if absent */
    int64_t stride = 0;

    static Bias of(const c10l_tensor *tensor) {
        return tensor == C10L_NONE ? Bias{} : Bias{c10l_data(tensor), c10l_stride(tensor, 0)};
    }

    __device__ float at(int channel, c10l_dtype dtype) const {
        return data ? load_float(data, dtype, channel * stride) : 0;
    }
};

/* A thread adds up the taps that read one element of the images. */
struct Fold {
    Planes images;
    Patches patches;
    Bias bias;

    __device__ void operator()(const Place &place) const {
        const Window &window = patches.window;
        const int64_t start = patches.start_of(place);
        float sum = 0;
        window.for_each_reader(place.point, [&](const Point &tap, const Point &output) {
            sum += load_float(patches.data, images.dtype,
                              start + tap.index_in(window.kernel()) * patches.tap_stride +
                                  output.index_in(window.outputs()) * patches.output_stride);
        });
        images.store(place, sum + bias.at(place.channel, images.dtype));
    }
};

/* Describes contiguous ([batch,] channels * taps, outputs), or declines. */
c10l_status read_columns(Patches *patches, const c10l_tensor *columns, const Planes &images,
                         const WindowOptions &options) {
    Point outputs = {{1, 1, 1}};
    for (int axis = 1; axis < AXES; axis++) {
        const auto option = [&](c10l_ints list) {
            return list.items[list.count == 1 ? 0 : axis - 1];
        };
        const int64_t padded = images.sizes.point.along[axis] + 2 * option(options.padding);
        const int64_t reach = (option(options.kernel_size) - 1) * option(options.dilation);
        outputs.along[axis] = static_cast<int>((padded - reach - 1) / option(options.stride) + 1);
    }
    Window window;
    CUDA_TRY(window.read(2, images.sizes.point, outputs, options));
    const int64_t per_channel = window.kernel().volume() * outputs.volume();
    *patches = {c10l_data(columns), window,           Modulus::of(images.sizes.channel),  0,
                per_channel,        outputs.volume(), per_channel * images.sizes.channel, 1};
    return C10L_OK;
}

c10l_status im2col(const c10l_plan *plan, const c10l_im2col_args *args) {
    if (!is_float(plan->dtype) || !has_small_extents({args->self, plan->outputs[0]}))
        return C10L_DECLINED;
    const Planes images = Planes::of(args->self, 2);
    Patches patches;
    CUDA_TRY(read_columns(&patches, plan->outputs[0], images,
                          {args->kernel_size, args->stride, args->padding, args->dilation}));
    return unfold(plan, patches, images);
}

c10l_status col2im(const c10l_plan *plan, const c10l_col2im_args *args) {
    if (!is_float(plan->dtype) || !has_small_extents({args->self, plan->outputs[0]}))
        return C10L_DECLINED;
    const Planes images = Planes::of(plan->outputs[0], 2);
    const Owned columns(c10l_plan_contiguous(args->self, plan->dtype));
    CUDA_TRY(columns.status());
    Patches patches;
    CUDA_TRY(read_columns(&patches, columns, images,
                          {args->kernel_size, args->stride, args->padding, args->dilation}));
    return for_each_place(plan, images, Fold{images, patches, {}});
}

c10l_status register_patches() {
    return register_kernels({
        {"col2im", untyped<col2im>},
        {"im2col", untyped<im2col>},
    });
}

} // namespace
