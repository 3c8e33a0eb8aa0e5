/* The gradient of max pooling, by gathering.
 *
 * The op is given the indices but not the window. So each input has a home, the output at the same
 * fraction of each axis, and a first pass measures how far the outputs are from the homes of their
 * indices. An input then searches only that far around its home: about as many outputs as there are
 * windows over it. Indices that no pooling gave are slower, but give the right sums too. */
#pragma once

#include "device/channel_shares.cuh"
#include "device/index_check.cuh"

namespace {

/* How far outputs lie before and after the homes of their indices. A sum keeps the farthest. */
struct Reach {
    int before[AXES];
    int after[AXES];

    __device__ Reach operator+(Reach other) const {
#pragma unroll
        for (int axis = 0; axis < AXES; axis++) {
            other.before[axis] =
                before[axis] > other.before[axis] ? before[axis] : other.before[axis];
            other.after[axis] = after[axis] > other.after[axis] ? after[axis] : other.after[axis];
        }
        return other;
    }
};

struct Homes {
    float outputs_per_input[AXES];

    /* Rounding does no harm, since both passes round alike. */
    __device__ int of(const Point &input, int axis) const {
        return static_cast<int>(static_cast<float>(input.along[axis]) * outputs_per_input[axis]);
    }
};

struct MeasureReach {
    Planes indices;
    PlaneIndexer outputs;
    PlaneIndexer inputs;
    int64_t inputs_per_plane;
    Homes homes;
    IndexCheck check;
    int64_t width; /* of the shares */
    Reach *of_shares;
    Reach *of_channels;

    __device__ void operator()(const ChannelShares &shares, const Share &share) const {
        Reach reach = {};
        shares.for_each_element(
            share,
            [&](int64_t element) {
                const Point output = outputs.take_from(element);
                return indices.item<int64_t>(
                    {static_cast<int>(element), static_cast<int>(share.channel), output});
            },
            [&](int64_t element, int64_t index) {
                if (index != -1 && check.accepts(index, inputs_per_plane))
                    reach = reach + between(outputs.take_from(element), inputs.take_from(index));
            });
        of_shares[share.slot] = reach;
    }

    __device__ Reach between(const Point &output, const Point &input) const {
        Reach reach;
#pragma unroll
        for (int axis = 0; axis < AXES; axis++) {
            reach.after[axis] = output.along[axis] - homes.of(input, axis);
            reach.before[axis] = -reach.after[axis];
        }
        return reach;
    }

    __device__ Reach term(int64_t channel, int64_t i) const {
        return of_shares[channel * width + i];
    }

    __device__ void finish(int64_t channel, const Reach &reach) const {
        of_channels[channel] = reach;
    }
};

struct GatherMaxima {
    Planes input_grad;
    Planes grad;
    Planes indices;
    Homes homes;
    const Reach *of_channels;

    __device__ void operator()(const Place &place) const {
        const Reach reach = of_channels[place.channel];
        Interval box[AXES];
#pragma unroll
        for (int axis = 0; axis < AXES; axis++) {
            const int begin = homes.of(place.point, axis) - reach.before[axis];
            const int end = homes.of(place.point, axis) + reach.after[axis] + 1;
            const int outputs = grad.sizes.point.along[axis];
            box[axis] = {begin > 0 ? begin : 0, end < outputs ? end : outputs};
        }
        const int64_t own = place.point.index_in(input_grad.sizes.point);
        input_grad.store(place, sum_over(box, [&](const Point &output) {
                             const Place reader = place.at(output);
                             return indices.item<int64_t>(reader) == own ? grad.load(reader) : 0;
                         }));
    }
};

c10l_status max_pool_backward(const c10l_plan *plan, const c10l_tensor *grad,
                              const c10l_tensor *indices, int64_t axes) {
    if (!is_float(plan->dtype) || !has_small_extents({grad, plan->outputs[0]}))
        return C10L_DECLINED;
    GatherMaxima gather = {Planes::of(plan->outputs[0], axes),
                           Planes::of(grad, axes),
                           Planes::of(indices, axes),
                           {},
                           nullptr};
    const Point &inputs = gather.input_grad.sizes.point;
    const Place &outputs = gather.grad.sizes;
    for (int axis = 0; axis < AXES; axis++)
        gather.homes.outputs_per_input[axis] =
            static_cast<float>(outputs.point.along[axis]) / static_cast<float>(inputs.along[axis]);

    IndexCheck check;
    CUDA_TRY(make_index_check(plan, "max_pool_backward", &check));
    const ChannelShares shares =
        ChannelShares::of(1, outputs.channel, outputs.sample * outputs.point.volume(),
                          gather.indices.has_channels_last());
    const Owned of_shares(scratch_if<Reach>(true, plan, shares.count()));
    const Owned of_channels(scratch_if<Reach>(true, plan, outputs.channel));
    CUDA_TRY(status_of({of_shares, of_channels}));
    const MeasureReach measure = {gather.indices,
                                  PlaneIndexer::of(outputs.point),
                                  PlaneIndexer::of(inputs),
                                  inputs.volume(),
                                  gather.homes,
                                  check,
                                  shares.width.size,
                                  data_of<Reach>(of_shares),
                                  data_of<Reach>(of_channels)};
    CUDA_TRY(for_each_share(plan, shares, measure));
    CUDA_TRY(combine_rows(plan, outputs.channel, measure.width, measure));
    gather.of_channels = measure.of_channels;
    return for_each_place(plan, gather.input_grad, gather);
}

} // namespace
