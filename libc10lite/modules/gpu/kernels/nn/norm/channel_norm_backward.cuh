/* The gradients of group_norm and batch_norm. One pass sums each channel, and a second applies what
 * follows from the sums of its group. */
#pragma once

#include "kernels/nn/norm/channel_layout.cuh"

#include <c10lite/op_args.h>

namespace {

/* Sums of the gradient g, of d = x - mean, and of g * d. */
enum { GRADS, DEVIATIONS, PRODUCTS };

/* The input's gradient is rstd * (weight * g - mean_grad - (d - shift) * slope). */
struct GroupTerms {
    float shift; /* what rounding took from the mean */
    float mean_grad;
    float slope;
};

struct Backward {
    ChannelLayout layout;
    Runs grad;
    Runs input;
    const float *mean;
    const float *rstd;
    const float *weight;
    Sums<3> *of_shares;
    GroupTerms *of_groups; /* NULL if the statistics did not come from the input */
    Runs input_grad;
    float *weight_grad;
    float *bias_grad;

    /* Calls `use(element, g, d)` for each element of a share. */
    template <typename T, typename Use>
    __device__ void for_each_pair(const Share &share, Use use) const {
        struct Pair {
            T grad;
            T input;
        };
        const float center = mean[layout.group_of(share.set, share.channel)];
        layout.shares.for_each_element(
            share,
            [&](int64_t at) {
                return Pair{layout.item<T>(grad, share, at), layout.item<T>(input, share, at)};
            },
            [&](int64_t at, Pair pair) { use(at, widen(pair.grad), widen(pair.input) - center); });
    }
};

template <typename T> struct SumShares : Backward {
    __device__ void operator()(const ChannelShares &, const Share &share) const {
        Sums<3> sums = {};
        for_each_pair<T>(share, [&](int64_t, float g, float deviation) {
            sums.of[GRADS] += g;
            sums.of[DEVIATIONS] += deviation;
            sums.of[PRODUCTS] = fmaf(g, deviation, sums.of[PRODUCTS]);
        });
        of_shares[share.slot] = sums;
    }
};

struct SumGroups : Backward {
    __device__ WideSums term(int64_t group, int64_t i) const {
        int64_t slot = group * layout.shares_per_group() + i;
        const Sums<3> sums = of_shares[slot];
        layout.shares.width.take_from(slot);
        const double scale = value_or(weight, layout.shares.channels.take_from(slot), 1);
        return {{scale * sums.of[GRADS], sums.of[DEVIATIONS], scale * sums.of[PRODUCTS]}};
    }

    __device__ void finish(int64_t group, const WideSums &total) const {
        const double count = layout.elements_per_group();
        const double shift = total.of[DEVIATIONS] / count;
        const double mean_grad = total.of[GRADS] / count;
        const double scale = rstd[group];
        const double slope = (total.of[PRODUCTS] / count - shift * mean_grad) * scale * scale;
        of_groups[group] = {static_cast<float>(shift), static_cast<float>(mean_grad),
                            static_cast<float>(slope)};
    }
};

/* A row has a channel's shares in all sets. */
struct SumParameters : Backward {
    __device__ WideSums term(int64_t channel, int64_t i) const {
        const ChannelShares &shares = layout.shares;
        int64_t set = i;
        const int64_t rank = shares.width.take_from(set);
        const Sums<3> sums = of_shares[shares.slot_of(set, channel, rank)];
        const int64_t group = layout.group_of(set, channel);
        const double shift = of_groups ? of_groups[group].shift : 0;
        return {{sums.of[GRADS], 0, (sums.of[PRODUCTS] - shift * sums.of[GRADS]) * rstd[group]}};
    }

    __device__ void finish(int64_t channel, const WideSums &total) const {
        weight_grad[channel] = static_cast<float>(total.of[PRODUCTS]);
        bias_grad[channel] = static_cast<float>(total.of[GRADS]);
    }
};

template <typename T> struct Differentiate : Backward {
    __device__ void operator()(const ChannelShares &, const Share &share) const {
        const int64_t group = layout.group_of(share.set, share.channel);
        const GroupTerms terms = of_groups ? of_groups[group] : GroupTerms{};
        const float scale = rstd[group];
        const float gain = value_or(weight, share.channel, 1);
        for_each_pair<T>(share, [&](int64_t at, float g, float deviation) {
            float result = fmaf(g, gain, -terms.mean_grad);
            if (of_groups)
                result = fmaf(terms.shift - deviation, terms.slope, result);
            layout.item<T>(input_grad, share, at) = narrow<T>(result * scale);
        });
    }
};

template <typename T> c10l_status queue_backward(const c10l_plan *plan, const Backward &job) {
    const ChannelLayout &layout = job.layout;
    const ChannelShares &shares = layout.shares;
    if (job.of_shares)
        CUDA_TRY(for_each_share(plan, shares, SumShares<T>{job}));
    if (job.of_groups)
        CUDA_TRY(
            combine_rows(plan, layout.all_groups(), layout.shares_per_group(), SumGroups{job}));
    if (job.weight_grad) {
        /* The statistics of no elements are NaN, but the sums are 0. */
        const int64_t terms = shares.length > 0 ? shares.sets * shares.width.size : 0;
        CUDA_TRY(combine_rows(plan, shares.channels.size, terms, SumParameters{job}));
    }
    return job.input_grad.data ? for_each_share(plan, shares, Differentiate<T>{job}) : C10L_OK;
}

c10l_status differentiate(const c10l_plan *plan, const c10l_native_batch_norm_backward_args &args,
                          int64_t sets, int64_t groups) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const Owned grad(as_runs(args.grad));
    const Owned input(as_runs(args.input));
    const Owned mean(c10l_plan_contiguous(args.mean, C10L_FLOAT32));
    const Owned rstd(c10l_plan_contiguous(args.rstd, C10L_FLOAT32));
    const Owned weight(c10l_plan_contiguous(args.weight, C10L_FLOAT32));
    CUDA_TRY(status_of({grad, input, mean, rstd, weight}));
    const ChannelLayout layout = ChannelLayout::of(input, sets, groups);
    const Owned of_shares(
        scratch_if<Sums<3>>(args.training || args.for_parameters, plan, layout.shares.count()));
    const Owned of_groups(scratch_if<GroupTerms>(args.training, plan, layout.all_groups()));
    CUDA_TRY(status_of({of_shares, of_groups}));
    const Backward job = {layout,
                          runs_of(grad),
                          runs_of(input),
                          data_of<float>(mean),
                          data_of<float>(rstd),
                          data_of<float>(weight),
                          data_of<Sums<3>>(of_shares),
                          data_of<GroupTerms>(of_groups),
                          args.for_input ? runs_of(plan->outputs[0]) : Runs{},
                          args.for_parameters ? data_of<float>(plan->outputs[1]) : nullptr,
                          args.for_parameters ? data_of<float>(plan->outputs[2]) : nullptr};
    return with_float_type(plan->dtype,
                           [&](auto type) { return queue_backward<decltype(type)>(plan, job); });
}

c10l_status batch_norm_backward(const c10l_plan *plan,
                                const c10l_native_batch_norm_backward_args *args) {
    return differentiate(plan, *args, 1, c10l_size(args->input, 1));
}

c10l_status group_norm_backward(const c10l_plan *plan,
                                const c10l_native_group_norm_backward_args *args) {
    return differentiate(plan,
                         {args->grad, args->input, args->mean, args->rstd, args->weight, true,
                          args->for_input, args->for_parameters},
                         c10l_size(args->input, 0), args->num_groups);
}

} // namespace
