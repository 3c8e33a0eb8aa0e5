/* Convolution as matrix products, one for each group, over slices of the batch.
 *
 * Unfolded, a group's images are a matrix X with a row for each channel and tap, and a column for
 * each sample and output. Its responses Y are unfolded by a window of one tap. With the weight W,
 * the three unknowns are Y = W X, X = W' Y and W = Y X'. With channels last, X and Y are stored by
 * columns, and the channel varies faster than the tap. So neither layout is ever transposed. */
#pragma once

#include "kernels/linalg/matmul.h"
#include "kernels/nn/conv/convolution.cuh"

#include <algorithm>
#include <stdlib.h>

namespace {

/* One matrix for each group. */
struct Matrices {
    cuda_matrices stored;
    int64_t rows;
    int64_t columns;

    static Matrices dense(void *data, int64_t rows, int64_t columns, bool by_columns) {
        return {{static_cast<char *>(data), rows * columns, by_columns ? 1 : columns,
                 by_columns ? rows : 1},
                rows,
                columns};
    }

    Matrices transposed() const {
        return {{stored.data, stored.batch_stride, stored.column_stride, stored.row_stride},
                columns,
                rows};
    }
};

c10l_status multiply(const c10l_plan *plan, int groups, const Matrices &result, const Matrices &a,
                     const Matrices &b) {
    if (result.stored.column_stride != 1 || result.stored.row_stride != result.columns)
        return multiply(plan, groups, result.transposed(), b.transposed(), a.transposed());
    const cuda_gemm gemm = {plan->dtype,   groups,   result.rows, result.columns,
                            a.columns,     a.stored, b.stored,    {},
                            result.stored, {1},      {0},         false};
    return cuda_multiply(plan, gemm, false);
}

/* X or Y, for one slice of the batch at a time. */
class Unfolding {
  public:
    Unfolding(const Planes &planes, const Window &window, int groups, bool channels_last,
              bool gets_bias)
        : planes_(planes), window_(window), groups_(groups), channels_last_(channels_last),
          is_in_place_(!gets_bias && window.is_pointwise() && planes.is_dense(channels_last) &&
                       (channels_last ? groups : planes.sizes.sample) == 1) {
    }

    /* The elements of scratch memory that it needs. As a double, it cannot overflow. */
    double room_per_sample() const {
        return is_in_place_ ? 0
                            : static_cast<double>(rows()) * groups_ *
                                  static_cast<double>(window_.outputs().volume());
    }

    void move_to(int first_sample, int samples, const c10l_tensor *room) {
        slice_ = planes_.slice(first_sample, samples);
        data_ = is_in_place_ ? slice_.data : c10l_data(room);
    }

    Matrices matrices() const {
        return Matrices::dense(data_, rows(), slice_.sizes.sample * window_.outputs().volume(),
                               channels_last_);
    }

    c10l_status read(const c10l_plan *plan) const {
        return is_in_place_ ? C10L_OK : unfold(plan, patches(), slice_);
    }

    c10l_status write(const c10l_plan *plan, const Bias &bias) const {
        return is_in_place_ ? C10L_OK : for_each_place(plan, slice_, Fold{slice_, patches(), bias});
    }

  private:
    int64_t rows() const {
        return planes_.sizes.channel / groups_ * window_.kernel().volume();
    }

    Patches patches() const {
        const cuda_matrices stored = matrices().stored;
        const int channels = planes_.sizes.channel / groups_;
        return {data_,
                window_,
                Modulus::of(channels),
                stored.batch_stride,
                stored.row_stride * (channels_last_ ? 1 : window_.kernel().volume()),
                stored.row_stride * (channels_last_ ? channels : 1),
                stored.column_stride * window_.outputs().volume(),
                stored.column_stride};
    }

    Planes planes_;
    Window window_;
    int groups_;
    bool channels_last_;
    bool is_in_place_; /* the planes are laid out as the matrices already */
    Planes slice_ = {};
    void *data_ = nullptr;
};

/* to = a + b, where a term with no data is left out. It also changes the layout and the dtype. */
struct AddPlanes {
    Planes to;
    Planes a;
    Planes b;

    __device__ void operator()(const Place &place) const {
        to.store(place, (a.data ? a.load(place) : 0) + (b.data ? b.load(place) : 0));
    }
};

c10l_status add_planes(const c10l_plan *plan, const Planes &to, const Planes &a = {},
                       const Planes &b = {}) {
    return for_each_place(plan, to, AddPlanes{to, a, b});
}

/* What the unfolded matrices may take, unless one sample needs more. The default gives the layers
 * of a ResNet products of many thousand columns. It is 0 for a bad setting. */
int64_t scratch_limit_in_bytes() {
    static const int64_t limit = []() -> int64_t {
        constexpr int64_t DEFAULT = int64_t{256} << 20;
        const char *text = getenv("C10LITE_GPU_CONV_SCRATCH_BYTES");
        if (!text || !*text)
            return DEFAULT;
        char *end;
        const int64_t wanted = strtoll(text, &end, 10);
        return *end || wanted < 0 ? 0 : wanted;
    }();
    return limit;
}

/* The samples of a slice. The slices are as even as can be. */
int slice_size(int batch, double bytes_per_sample) {
    const double fitting =
        static_cast<double>(scratch_limit_in_bytes()) / std::max(bytes_per_sample, 1.0);
    const auto most = static_cast<int64_t>(std::clamp<double>(fitting, 1, batch));
    return static_cast<int>(ceil_div(batch, ceil_div(batch, most)));
}

c10l_tensor *new_room(const c10l_plan *plan, double count, c10l_dtype dtype) {
    constexpr double TOO_MANY = 0x1p60; /* fails for want of memory, as any larger count would */
    const auto size = static_cast<int64_t>(std::min(count, TOO_MANY));
    return c10l_plan_scratch(plan, &size, 1, dtype);
}

/* Queues the work on one slice. */
c10l_status solve(const c10l_plan *plan, const Convolution &conv, Unknown unknown,
                  const Matrices &w, const Unfolding &x, const Unfolding &y) {
    if (unknown == Unknown::RESPONSES) {
        CUDA_TRY(x.read(plan));
        CUDA_TRY(multiply(plan, conv.groups, y.matrices(), w, x.matrices()));
        return y.write(plan, conv.bias);
    }
    CUDA_TRY(y.read(plan));
    if (unknown == Unknown::IMAGES) {
        CUDA_TRY(multiply(plan, conv.groups, x.matrices(), w.transposed(), y.matrices()));
        return x.write(plan, conv.bias);
    }
    CUDA_TRY(x.read(plan));
    return multiply(plan, conv.groups, w, y.matrices(), x.matrices().transposed());
}

c10l_status convolve_unfolded(const c10l_plan *plan, const Convolution &conv, Unknown unknown) {
    if (scratch_limit_in_bytes() == 0)
        return c10l_fail(C10L_ERROR_VALUE,
                         "C10LITE_GPU_CONV_SCRATCH_BYTES must be a positive integer");
    const int batch = conv.images.sizes.sample;
    if (batch == 0) /* then only the weight has elements */
        return add_planes(plan, conv.weight);
    const bool channels_last = conv.images.has_channels_last();
    Unfolding x(conv.images, conv.window, conv.groups, channels_last,
                conv.bias.data && unknown == Unknown::IMAGES);
    Unfolding y(conv.responses, Window::pointwise(conv.window.outputs()), conv.groups,
                channels_last, conv.bias.data && unknown == Unknown::RESPONSES);
    const auto item_size = static_cast<double>(c10l_dtype_size(plan->dtype));
    const int samples = slice_size(batch, (x.room_per_sample() + y.room_per_sample()) * item_size);

    /* The slices' gradients of the weight are added up in float32. */
    const bool has_totals = unknown == Unknown::WEIGHT && samples < batch;
    const bool stages_weight = has_totals || !conv.weight.is_dense(channels_last);
    const Place &sizes = conv.weight.sizes;
    const auto weights = static_cast<double>(sizes.volume());
    const Owned x_room(new_room(plan, x.room_per_sample() * samples, plan->dtype));
    const Owned y_room(new_room(plan, y.room_per_sample() * samples, plan->dtype));
    const Owned w_room(stages_weight ? new_room(plan, weights, plan->dtype) : C10L_NONE);
    const Owned totals_room(has_totals ? new_room(plan, weights, C10L_FLOAT32) : C10L_NONE);
    CUDA_TRY(status_of({x_room, y_room, w_room, totals_room}));
    const Planes weight = stages_weight
                              ? Planes::dense(data_of(w_room), plan->dtype, sizes, channels_last)
                              : conv.weight;
    const Planes totals = Planes::dense(data_of(totals_room), C10L_FLOAT32, sizes, channels_last);
    const Matrices w = Matrices::dense(weight.data, conv.group_filters(),
                                       sizes.channel * sizes.point.volume(), false);

    if (stages_weight && unknown != Unknown::WEIGHT)
        CUDA_TRY(add_planes(plan, weight, conv.weight));
    for (int first = 0; first < batch; first += samples) {
        x.move_to(first, samples, x_room);
        y.move_to(first, samples, y_room);
        CUDA_TRY(solve(plan, conv, unknown, w, x, y));
        if (stages_weight && unknown == Unknown::WEIGHT)
            CUDA_TRY(add_planes(plan, first + samples < batch ? totals : conv.weight, weight,
                                first > 0 ? totals : Planes{}));
    }
    return C10L_OK;
}

} // namespace
