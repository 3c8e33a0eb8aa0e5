/* How group_norm and batch_norm, and their gradients, see their tensors.
 *
 * Each group of channels in each set has its own statistics. A set of group_norm is a sample. To
 * batch_norm the whole batch is one set, and each channel is a group. */
#pragma once

#include "device/channel_shares.cuh"

namespace {

/* A tensor as [samples, channels, positions]. Strides count elements. */
struct Runs {
    void *data;
    int64_t sample_stride;
    int64_t channel_stride;
    int64_t position_stride;
};

/* False unless one stride leads through all the dimensions after the first two. */
bool find_position_stride(const c10l_tensor *tensor, int64_t *stride) {
    int64_t positions = 1;
    *stride = 0;
    for (int64_t d = c10l_dim(tensor) - 1; d >= 2; d--) {
        if (positions == 1)
            *stride = c10l_stride(tensor, d);
        else if (c10l_size(tensor, d) > 1 && c10l_stride(tensor, d) != positions * *stride)
            return false;
        positions *= c10l_size(tensor, d);
    }
    return true;
}

/* A new reference to a tensor, or to a copy, that `runs_of` can take. */
c10l_tensor *as_runs(c10l_tensor *tensor) {
    int64_t stride;
    if (find_position_stride(tensor, &stride))
        return static_cast<c10l_tensor *>(c10l_retain(tensor));
    return c10l_plan_contiguous(tensor, c10l_tensor_dtype(tensor));
}

Runs runs_of(const c10l_tensor *tensor) {
    Runs runs = {c10l_data(tensor), c10l_stride(tensor, 0), c10l_stride(tensor, 1), 0};
    find_position_stride(tensor, &runs.position_stride);
    return runs;
}

struct ChannelLayout {
    ChannelShares shares;
    Modulus positions;
    Modulus group_channels;
    int64_t groups; /* in a set */

    static ChannelLayout of(const c10l_tensor *input, int64_t sets, int64_t groups) {
        const int64_t channels = c10l_size(input, 1);
        int64_t positions = 1;
        for (int64_t d = 2; d < c10l_dim(input); d++)
            positions *= c10l_size(input, d);
        const bool channels_last = channels > 1 && c10l_stride(input, 1) == 1;
        const int64_t length = sets == 1 ? c10l_size(input, 0) * positions : positions;
        return {ChannelShares::of(sets, channels, length, channels_last), Modulus::of(positions),
                Modulus::of(channels / groups), groups};
    }

    __host__ __device__ int64_t all_groups() const {
        return shares.sets * groups;
    }

    /* They lie side by side among all the partial results. */
    __host__ __device__ int64_t shares_per_group() const {
        return group_channels.size * shares.width.size;
    }

    __device__ double elements_per_group() const {
        return static_cast<double>(group_channels.size * shares.length);
    }

    /* It counts through all sets. */
    __device__ int64_t group_of(int64_t set, int64_t channel) const {
        group_channels.take_from(channel);
        return set * groups + channel;
    }

    template <typename T>
    __device__ T &item(const Runs &runs, const Share &share, int64_t element) const {
        const int64_t position = positions.take_from(element);
        return static_cast<T *>(
            runs.data)[(share.set + element) * runs.sample_stride +
                       share.channel * runs.channel_stride + position * runs.position_stride];
    }
};

/* A parameter's value for a channel. It is in float32, or NULL if absent. */
__device__ inline float value_or(const float *parameter, int64_t channel, float absent) {
    return parameter ? parameter[channel] : absent;
}

/* The shares of a group are combined in double precision, which costs little for so few. */
struct WideSums {
    double of[3];

    __device__ WideSums operator+(const WideSums &other) const {
        return {{of[0] + other.of[0], of[1] + other.of[1], of[2] + other.of[2]}};
    }
};

} // namespace
