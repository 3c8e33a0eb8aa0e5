/* group_norm and batch_norm, and so instance_norm.
 *
 * One pass gives the variance: each thread sums deviations from a center of its own, and these
 * moments are moved to one center in double precision. As in layer_norm.cu, the mean is kept as a
 * center and a shift, so a mean that is large against the spread costs no accuracy. */
#include "device/registration.cuh"
#include "kernels/nn/norm/channel_norm_backward.cuh"

namespace {

struct alignas(16) Moments {
    float count;
    float center;
    float sum; /* of the deviations from the center */
    float squares;
};

struct Forward {
    ChannelLayout layout;
    Runs input;
    const float *weight;
    const float *bias;
    double eps;
    Moments *of_shares;
    float *shifts; /* NULL if the statistics are given */
    Runs output;
    float *mean;
    float *rstd;
    float *variance; /* unbiased; NULL if not wanted */

    /* Calls `use(element, x)` for each element of a share. */
    template <typename T, typename Use>
    __device__ void for_each_value(const Share &share, Use use) const {
        layout.shares.for_each_element(
            share, [&](int64_t at) { return layout.item<T>(input, share, at); },
            [&](int64_t at, T x) { use(at, widen(x)); });
    }
};

template <typename T> struct MeasureShares : Forward {
    /* The mean of a few elements, since the squares about a single outlier would mostly cancel. */
    __device__ float center_of(const Share &share) const {
        constexpr int SAMPLED = 4;
        float sum = 0;
        float count = 0;
#pragma unroll
        for (int i = 0; i < SAMPLED; i++) {
            const int64_t at = share.rank + i * layout.shares.width.size;
            if (at < layout.shares.length) {
                sum += widen(layout.item<T>(input, share, at));
                count += 1;
            }
        }
        return count > 0 ? sum / count : 0;
    }

    __device__ void operator()(const ChannelShares &, const Share &share) const {
        Moments moments = {0, center_of(share), 0, 0};
        for_each_value<T>(share, [&](int64_t, float x) {
            const float deviation = x - moments.center;
            moments.count += 1;
            moments.sum += deviation;
            moments.squares = fmaf(deviation, deviation, moments.squares);
        });
        of_shares[share.slot] = moments;
    }
};

struct MeasureGroups : Forward {
    __device__ double center_of(int64_t group) const {
        const int64_t count = layout.shares_per_group();
        return count > 0 ? of_shares[group * count].center : 0;
    }

    __device__ WideSums term(int64_t group, int64_t i) const {
        const Moments share = of_shares[group * layout.shares_per_group() + i];
        const double gap = share.center - center_of(group);
        const double sum = share.sum + share.count * gap;
        return {{sum, share.squares + gap * (share.sum + sum), 0}};
    }

    __device__ void finish(int64_t group, const WideSums &total) const {
        const double count = layout.elements_per_group();
        const double offset = total.of[0] / count;
        const double spread = total.of[1] / count - offset * offset;
        const double biased = spread < 0 ? 0 : spread;
        mean[group] = static_cast<float>(center_of(group) + offset);
        shifts[group] = static_cast<float>(center_of(group) - mean[group] + offset);
        rstd[group] = static_cast<float>(1 / sqrt(biased + eps));
        if (variance)
            variance[group] = static_cast<float>(biased * count / (count - 1));
    }
};

__global__ void copy_statistics(const Forward job, const float *mean, const float *variance) {
    for (int64_t i = grid_thread(); i < job.layout.groups; i += grid_stride()) {
        job.mean[i] = mean[i];
        job.rstd[i] = static_cast<float>(1 / sqrt(variance[i] + job.eps));
        job.variance[i] = variance[i];
    }
}

template <typename T> struct Standardize : Forward {
    __device__ void operator()(const ChannelShares &, const Share &share) const {
        const int64_t group = layout.group_of(share.set, share.channel);
        const float center = mean[group];
        const float shift = value_or(shifts, group, 0);
        const float scale = rstd[group] * value_or(weight, share.channel, 1);
        const float offset = value_or(bias, share.channel, 0);
        for_each_value<T>(share, [&](int64_t at, float x) {
            layout.item<T>(output, share, at) = narrow<T>(fmaf(x - center - shift, scale, offset));
        });
    }
};

c10l_status normalize(const c10l_plan *plan, const c10l_native_batch_norm_args &args, int64_t sets,
                      int64_t groups) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const Owned input(as_runs(args.input));
    const Owned weight(c10l_plan_contiguous(args.weight, C10L_FLOAT32));
    const Owned bias(c10l_plan_contiguous(args.bias, C10L_FLOAT32));
    const Owned mean(args.training ? C10L_NONE
                                   : c10l_plan_contiguous(args.running_mean, C10L_FLOAT32));
    const Owned variance(args.training ? C10L_NONE
                                       : c10l_plan_contiguous(args.running_var, C10L_FLOAT32));
    CUDA_TRY(status_of({input, weight, bias, mean, variance}));
    const ChannelLayout layout = ChannelLayout::of(input, sets, groups);
    const Owned of_shares(scratch_if<Moments>(args.training, plan, layout.shares.count()));
    const Owned shifts(scratch_if<float>(args.training, plan, layout.all_groups()));
    CUDA_TRY(status_of({of_shares, shifts}));
    const Forward job = {layout,
                         runs_of(input),
                         data_of<float>(weight),
                         data_of<float>(bias),
                         args.eps,
                         data_of<Moments>(of_shares),
                         data_of<float>(shifts),
                         runs_of(plan->outputs[0]),
                         data_of<float>(plan->outputs[1]),
                         data_of<float>(plan->outputs[2]),
                         plan->output_count > 3 ? data_of<float>(plan->outputs[3]) : nullptr};
    return with_float_type(plan->dtype, [&](auto type) -> c10l_status {
        using T = decltype(type);
        if (args.training) {
            CUDA_TRY(for_each_share(plan, layout.shares, MeasureShares<T>{job}));
            CUDA_TRY(combine_rows(plan, layout.all_groups(), layout.shares_per_group(),
                                  MeasureGroups{job}));
        } else {
            CUDA_TRY(launch(plan, copy_statistics, blocks_for(plan, groups, BLOCK_SIZE), BLOCK_SIZE,
                            job, data_of<const float>(mean), data_of<const float>(variance)));
        }
        return for_each_share(plan, layout.shares, Standardize<T>{job});
    });
}

c10l_status batch_norm(const c10l_plan *plan, const c10l_native_batch_norm_args *args) {
    return normalize(plan, *args, 1, c10l_size(args->input, 1));
}

c10l_status group_norm(const c10l_plan *plan, const c10l_native_group_norm_args *args) {
    return normalize(plan,
                     {args->input, C10L_NONE, C10L_NONE, args->weight, args->bias, true, args->eps},
                     c10l_size(args->input, 0), args->num_groups);
}

} // namespace

c10l_status cuda_register_channel_norm(void) {
    return register_kernels({
        {"native_batch_norm", untyped<batch_norm>},
        {"native_batch_norm_backward", untyped<batch_norm_backward>},
        {"native_group_norm", untyped<group_norm>},
        {"native_group_norm_backward", untyped<group_norm_backward>},
    });
}
