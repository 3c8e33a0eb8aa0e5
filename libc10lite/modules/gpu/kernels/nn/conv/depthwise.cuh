/* Convolution whose groups have one channel each. Its matrix products would be too thin to repay
 * unfolding, so these kernels read the images where they lie. */
#pragma once

#include "device/channel_shares.cuh"
#include "kernels/nn/conv/convolution.cuh"

namespace {

struct DepthwiseResponses {
    Convolution conv;
    Divider by_group_filters;

    __device__ void operator()(const Place &place) const {
        const auto channel = static_cast<int>(by_group_filters.divide(place.channel));
        float sum = 0;
        conv.window.for_each_tap([&](const Point &tap) {
            const Point from = conv.window.position_of(place.point, tap);
            if (conv.window.has(from))
                sum = fmaf(conv.images.load({place.sample, channel, from}),
                           conv.weight.load({place.channel, 0, tap}), sum);
        });
        conv.responses.store(place, sum + conv.bias.at(place.channel, conv.weight.dtype));
    }
};

struct DepthwiseImages {
    Convolution conv;
    int group_filters;

    __device__ void operator()(const Place &place) const {
        const int first = place.channel * group_filters;
        float sum = 0;
        conv.window.for_each_reader(place.point, [&](const Point &tap, const Point &output) {
#pragma unroll 1
            for (int filter = first; filter < first + group_filters; filter++)
                sum = fmaf(conv.responses.load({place.sample, filter, output}),
                           conv.weight.load({filter, 0, tap}), sum);
        });
        conv.images.store(place, sum + conv.bias.at(place.channel, conv.weight.dtype));
    }
};

/* The weight's gradient is a sum over each filter's responses, with a set for each tap. */
struct DepthwiseWeight {
    Convolution conv;
    Divider by_group_filters;
    PlaneIndexer taps;
    PlaneIndexer outputs;
    int64_t width; /* of the shares */
    float *of_shares;

    __device__ void operator()(const ChannelShares &shares, Share share) const {
        const auto filter = static_cast<int>(share.channel);
        const auto channel = static_cast<int>(by_group_filters.divide(filter));
        const Point tap = taps.take_from(share.set);
        float sum = 0;
        shares.for_each_element(
            share,
            [&](int64_t element) {
                const Point output = outputs.take_from(element);
                const Point from = conv.window.position_of(output, tap);
                const auto sample = static_cast<int>(element);
                return conv.window.has(from) ? conv.responses.load({sample, filter, output}) *
                                                   conv.images.load({sample, channel, from})
                                             : 0;
            },
            [&](int64_t, float product) { sum += product; });
        of_shares[share.slot] = sum;
    }

    __device__ float term(int64_t row, int64_t i) const {
        return of_shares[row * width + i];
    }

    __device__ void finish(int64_t row, float total) const {
        const int filters = conv.weight.sizes.sample;
        int64_t tap = row / filters;
        conv.weight.store({static_cast<int>(row % filters), 0, taps.take_from(tap)}, total);
    }
};

c10l_status convolve_depthwise(const c10l_plan *plan, const Convolution &conv, Unknown unknown) {
    const Divider by_group_filters = Divider::by(conv.group_filters());
    if (unknown == Unknown::RESPONSES)
        return for_each_place(plan, conv.responses, DepthwiseResponses{conv, by_group_filters});
    if (unknown == Unknown::IMAGES)
        return for_each_place(plan, conv.images, DepthwiseImages{conv, conv.group_filters()});

    const Place &sizes = conv.responses.sizes;
    const int64_t taps = conv.window.kernel().volume();
    const ChannelShares shares = ChannelShares::of(
        taps, sizes.channel, sizes.sample * sizes.point.volume(), conv.images.has_channels_last());
    const Owned of_shares(scratch_if<float>(true, plan, shares.count()));
    CUDA_TRY(of_shares.status());
    const DepthwiseWeight job = {conv,
                                 by_group_filters,
                                 PlaneIndexer::of(conv.window.kernel()),
                                 PlaneIndexer::of(sizes.point),
                                 shares.width.size,
                                 data_of<float>(of_shares)};
    CUDA_TRY(for_each_share(plan, shares, job));
    return combine_rows(plan, taps * sizes.channel, job.width, job);
}

} // namespace
