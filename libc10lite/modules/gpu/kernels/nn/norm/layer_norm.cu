/* layer_norm and rms_norm, and their gradients.
 *
 * The variance comes from the corrected two-pass algorithm. As on the CPU, the mean is kept as a
 * center near it and a shift from that, so a mean that is large against the spread costs no
 * accuracy. */
#include "device/packets.cuh"
#include "device/registration.cuh"
#include "device/row_groups.cuh"

namespace {

/* Rows of several parts take two launches: one to reduce the parts, and one to apply the sums. */
enum class Stage { BOTH, REDUCE, APPLY };

template <typename Job>
c10l_status launch_stages(const c10l_plan *plan, void (*kernel)(Job, Stage), const Job &job) {
    const unsigned blocks = job.groups.blocks(plan);
    const int threads = job.groups.block_size();
    if (job.groups.parts == 1)
        return launch(plan, kernel, blocks, threads, job, Stage::BOTH);
    CUDA_TRY(launch(plan, kernel, blocks, threads, job, Stage::REDUCE));
    return launch(plan, kernel, blocks, threads, job, Stage::APPLY);
}

template <typename T>
__device__ Span<T> span_of(void *rows, const RowGroups &groups, const Part &part) {
    return {static_cast<T *>(rows) + part.row * groups.length + part.first, part.length};
}

RowGroups groups_of(const c10l_plan *plan, const c10l_tensor *rstd, c10l_ints shape) {
    int64_t length = 1;
    for (int64_t d = 0; d < shape.count; d++)
        length *= shape.items[d];
    return row_groups_for(c10l_numel(rstd), length, plan->dtype);
}

struct Moments {
    float center;
    float sum; /* of the deviations from the center */
    float squares;
};

struct Forward {
    RowGroups groups;
    void *input;
    Columns weight;
    Columns bias;
    float eps;
    Moments *of_parts;
    void *output;
    float *mean; /* NULL for rows that are not centered */
    float *rstd;
};

template <typename T> __device__ Moments moments_of(const Forward &job, const Span<T> &input) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    const RowGroups &groups = job.groups;
    input.prefetch((groups.rank() + groups.width) * SIZE, groups.width * SIZE);
    float center = 0;
    if (job.mean) {
#pragma unroll 1
        for (int at = groups.rank() * SIZE; at < input.length; at += groups.width * SIZE) {
            for (const float x : input.load(at).items)
                center += x;
        }
        center = groups.all_reduce(center, Sum{}) / static_cast<float>(input.length);
    }
    float sum = 0;
    float squares = 0;
#pragma unroll 1
    for (int at = groups.rank() * SIZE; at < input.length; at += groups.width * SIZE) {
        for (const float x : input.load(at, center).items) {
            sum += x - center;
            squares = fmaf(x - center, x - center, squares);
        }
    }
    const Sums<2> total = groups.all_reduce(Sums<2>{{sum, squares}}, Sum{});
    return {center, job.mean ? total.of[0] : 0, total.of[1]};
}

/* Moves the moments of all parts to one center, and adds them, as in the parallel algorithm of Chan
 * et al. */
__device__ Moments combine_parts(const RowGroups &groups, const Moments *of_parts) {
    float center = 0;
#pragma unroll 1
    for (int i = groups.rank(); i < groups.parts; i += groups.width)
        center += of_parts[i].center * static_cast<float>(groups.length_of_part(i));
    center = groups.all_reduce(center, Sum{}) / static_cast<float>(groups.length);
    Sums<2> total = {};
#pragma unroll 1
    for (int i = groups.rank(); i < groups.parts; i += groups.width) {
        const Moments part = of_parts[i];
        const float gap = part.center - center;
        const float sum = fmaf(static_cast<float>(groups.length_of_part(i)), gap, part.sum);
        total = total + Sums<2>{{sum, fmaf(gap, part.sum + sum, part.squares)}};
    }
    total = groups.all_reduce(total, Sum{});
    return {center, total.of[0], total.of[1]};
}

template <typename T>
__device__ void standardize(const Forward &job, const Part &part, const Moments &moments) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    const RowGroups &groups = job.groups;
    const float count = static_cast<float>(groups.length);
    const float offset = moments.sum / count;
    const float variance = fmaf(-offset, offset, moments.squares / count);
    const float rstd = 1 / sqrtf((variance < 0 ? 0 : variance) + job.eps);
    const float center = moments.center + offset;
    const float shift = (moments.center - center) + offset;
    if (part.exists && part.index == 0 && groups.rank() == 0) {
        job.rstd[part.row] = rstd;
        if (job.mean)
            job.mean[part.row] = center;
    }
#pragma unroll 1
    for (int at = groups.rank() * SIZE; at < part.length; at += groups.width * SIZE) {
        FloatPacket<T> packet = span_of<T>(job.input, groups, part).load(at);
        for (float &x : packet.items)
            x = (x - center - shift) * rstd;
        if (job.weight.data)
            packet *= job.weight.load<T>(part.first, part.length, at);
        if (job.bias.data)
            packet += job.bias.load<T>(part.first, part.length, at);
        span_of<T>(job.output, groups, part).store(at, packet);
    }
}

template <typename T>
__global__ void __launch_bounds__(MAX_GROUP_SIZE) normalize_rows(const Forward job, Stage stage) {
    const RowGroups &groups = job.groups;
    groups.for_each_part([&](const Part &part) {
        const Moments moments = stage == Stage::APPLY
                                    ? combine_parts(groups, job.of_parts + part.row * groups.parts)
                                    : moments_of(job, span_of<T>(job.input, groups, part));
        if (stage != Stage::REDUCE)
            standardize<T>(job, part, moments);
        else if (part.exists && groups.rank() == 0)
            job.of_parts[part.row * groups.parts + part.index] = moments;
    });
}

c10l_status normalize(const c10l_plan *plan, const c10l_native_layer_norm_args &args,
                      const c10l_tensor *mean, const c10l_tensor *rstd) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const RowGroups groups = groups_of(plan, rstd, args.normalized_shape);
    const Owned input(c10l_plan_contiguous(args.input, plan->dtype));
    const Owned weight(as_columns(plan, args.weight));
    const Owned bias(as_columns(plan, args.bias));
    const Owned of_parts(scratch_if<Moments>(groups.parts > 1, plan, groups.rows * groups.parts));
    CUDA_TRY(status_of({input, weight, bias, of_parts}));
    const Forward job = {groups,
                         data_of(input),
                         columns_of(weight),
                         columns_of(bias),
                         static_cast<float>(args.eps),
                         data_of<Moments>(of_parts),
                         data_of(plan->outputs[0]),
                         data_of<float>(mean),
                         data_of<float>(rstd)};
    return with_float_type(plan->dtype, [&](auto type) {
        return launch_stages(plan, normalize_rows<decltype(type)>, job);
    });
}

c10l_status layer_norm(const c10l_plan *plan, const c10l_native_layer_norm_args *args) {
    return normalize(plan, *args, plan->outputs[1], plan->outputs[2]);
}

c10l_status rms_norm(const c10l_plan *plan, const c10l_native_rms_norm_args *args) {
    return normalize(plan,
                     {args->input, args->normalized_shape, args->weight, C10L_NONE, args->eps},
                     C10L_NONE, plan->outputs[1]);
}

/* Sums over a row of g, of d and of g * d, with g the weighted gradient and d = x - center. */
enum { GRADS, DEVIATIONS, PRODUCTS, ROW_SUM_COUNT };
using RowSums = Sums<ROW_SUM_COUNT>;

struct Backward {
    RowGroups groups;
    void *grad;
    void *input;
    const float *mean; /* NULL for rows that are not centered */
    const float *rstd;
    Columns weight;
    RowSums *of_parts;
    float *shifts;    /* what rounding took from each mean; NULL if not wanted */
    void *input_grad; /* NULL if not wanted */
};

template <typename T>
__device__ FloatPacket<T> weighted_grad(const Backward &job, const Part &part, int at) {
    FloatPacket<T> grad = span_of<T>(job.grad, job.groups, part).load(at);
    if (job.weight.data)
        grad *= job.weight.load<T>(part.first, part.length, at);
    return grad;
}

template <typename T>
__device__ RowSums sum_part(const Backward &job, const Part &part, float center) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    const RowGroups &groups = job.groups;
    const int second = (groups.rank() + groups.width) * SIZE;
    span_of<T>(job.input, groups, part).prefetch(second, groups.width * SIZE);
    span_of<T>(job.grad, groups, part).prefetch(second, groups.width * SIZE);
    RowSums sums = {};
#pragma unroll 1
    for (int at = groups.rank() * SIZE; at < part.length; at += groups.width * SIZE) {
        const FloatPacket<T> input = span_of<T>(job.input, groups, part).load(at, center);
        const FloatPacket<T> grad = weighted_grad<T>(job, part, at);
#pragma unroll
        for (int i = 0; i < SIZE; i++) {
            const float deviation = input.items[i] - center;
            sums.of[GRADS] += grad.items[i];
            sums.of[DEVIATIONS] += deviation;
            sums.of[PRODUCTS] = fmaf(grad.items[i], deviation, sums.of[PRODUCTS]);
        }
    }
    return sums;
}

template <typename T>
__device__ void differentiate(const Backward &job, const Part &part, float center, RowSums sums) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    const RowGroups &groups = job.groups;
    const float count = static_cast<float>(groups.length);
    const float rstd = job.rstd[part.row];
    const float shift = job.mean ? sums.of[DEVIATIONS] / count : 0;
    const float mean_grad = job.mean ? sums.of[GRADS] / count : 0;
    const float slope = fmaf(-shift, mean_grad, sums.of[PRODUCTS] / count) * rstd;
    if (job.shifts && part.index == 0 && groups.rank() == 0)
        job.shifts[part.row] = shift;
    if (!job.input_grad)
        return;
#pragma unroll 1
    for (int at = groups.rank() * SIZE; at < part.length; at += groups.width * SIZE) {
        const FloatPacket<T> input = span_of<T>(job.input, groups, part).load(at);
        FloatPacket<T> grad = weighted_grad<T>(job, part, at);
#pragma unroll
        for (int i = 0; i < SIZE; i++) {
            const float standardized = (input.items[i] - center - shift) * rstd;
            grad.items[i] = fmaf(standardized, -slope, grad.items[i] - mean_grad) * rstd;
        }
        span_of<T>(job.input_grad, groups, part).store(at, grad);
    }
}

template <typename T>
__global__ void __launch_bounds__(MAX_GROUP_SIZE)
    differentiate_rows(const Backward job, Stage stage) {
    const RowGroups &groups = job.groups;
    groups.for_each_part([&](const Part &part) {
        const float center = job.mean ? job.mean[part.row] : 0;
        RowSums sums = {};
        if (stage == Stage::APPLY) {
#pragma unroll 1
            for (int i = groups.rank(); i < groups.parts; i += groups.width)
                sums = sums + job.of_parts[part.row * groups.parts + i];
        } else {
            sums = sum_part<T>(job, part, center);
        }
        sums = groups.all_reduce(sums, Sum{});
        if (!part.exists)
            return;
        if (stage != Stage::REDUCE)
            differentiate<T>(job, part, center, sums);
        else if (groups.rank() == 0)
            job.of_parts[part.row * groups.parts + part.index] = sums;
    });
}

/* The parameters' gradients are sums down the columns, in two passes. A block takes a tile, which
 * is `lanes` packets wide, of one band of consecutive rows. The shape alone decides both. */
struct Bands {
    int lanes;
    int64_t tiles;
    int64_t count;
    int64_t rows;       /* of a band */
    float *weight_sums; /* [count, length], and so are the bias's */
    float *bias_sums;
};

Bands bands_for(const RowGroups &groups, int packet_size) {
    constexpr int64_t ENOUGH_BLOCKS = 1024; /* about what a large GPU holds at once */
    /* Each band costs a row of partial sums, which must be small beside what it reads. */
    constexpr int64_t MIN_ROWS_PER_THREAD = 8;
    const int64_t packets = ceil_div(groups.length, packet_size);
    const int lanes = power_of_two_for(packets, WARP_SIZE);
    const int64_t tiles = ceil_div(packets, lanes);
    const int64_t fewest = BLOCK_SIZE / lanes * MIN_ROWS_PER_THREAD;
    const int64_t even = ceil_div(groups.rows, ceil_div(ENOUGH_BLOCKS, tiles));
    const int64_t rows = even > fewest ? even : fewest;
    return {lanes, tiles,   groups.rows > rows ? ceil_div(groups.rows, rows) : 1,
            rows,  nullptr, nullptr};
}

/* Adds up the packets of the threads that have the same lane, and stores `length` of the sums. */
template <typename T>
__device__ void store_tile_sums(float *to, int length, int lanes, const FloatPacket<T> &packet) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    __shared__ float packets[BLOCK_SIZE * SIZE];
    __syncthreads(); /* an earlier call may still be reading */
#pragma unroll
    for (int i = 0; i < SIZE; i++)
        packets[threadIdx.x * SIZE + i] = packet.items[i];
    __syncthreads();
    const int column = static_cast<int>(threadIdx.x);
    if (column >= length)
        return;
    float sum = 0;
#pragma unroll 1
    for (int at = column; at < BLOCK_SIZE * SIZE; at += lanes * SIZE)
        sum += packets[at];
    to[column] = sum;
}

template <typename T> __global__ void sum_bands(const Backward job, const Bands bands) {
    constexpr int SIZE = FloatPacket<T>::SIZE;
    const RowGroups &groups = job.groups;
    const int width = bands.lanes * SIZE;
    const int at = static_cast<int>(threadIdx.x % bands.lanes) * SIZE;
    const int64_t begin = blockIdx.y * bands.rows;
    const int64_t end = begin + bands.rows < groups.rows ? begin + bands.rows : groups.rows;
    for (int64_t tile = blockIdx.x; tile < bands.tiles; tile += gridDim.x) {
        const int64_t left = groups.length - tile * width;
        Part part = {begin + threadIdx.x / bands.lanes, 0, tile * width,
                     left < width ? static_cast<int>(left) : width, true};
        FloatPacket<T> for_weight = {};
        FloatPacket<T> for_bias = {};
#pragma unroll 1
        for (; part.row < end; part.row += BLOCK_SIZE / bands.lanes) {
            const float center = job.mean ? job.mean[part.row] : 0;
            const float shift = job.mean ? job.shifts[part.row] : 0;
            const float rstd = job.rstd[part.row];
            const FloatPacket<T> input = span_of<T>(job.input, groups, part).load(at);
            const FloatPacket<T> grad = span_of<T>(job.grad, groups, part).load(at);
#pragma unroll
            for (int i = 0; i < SIZE; i++) {
                const float standardized = (input.items[i] - center - shift) * rstd;
                for_weight.items[i] = fmaf(grad.items[i], standardized, for_weight.items[i]);
            }
            for_bias += grad;
        }
        const int64_t to = blockIdx.y * groups.length + part.first;
        store_tile_sums(bands.weight_sums + to, part.length, bands.lanes, for_weight);
        store_tile_sums(bands.bias_sums + to, part.length, bands.lanes, for_bias);
    }
}

/* Adds up the bands' sums, in double. The grid's y is 0 for the weight, and 1 for the bias. */
__global__ void combine_bands(const Bands bands, int64_t length, float *weight_grad,
                              float *bias_grad) {
    constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
    __shared__ double of_warp[WARPS][WARP_SIZE];
    const float *sums = blockIdx.y == 0 ? bands.weight_sums : bands.bias_sums;
    const unsigned lane = threadIdx.x % WARP_SIZE;
    const unsigned warp = threadIdx.x / WARP_SIZE;
    for (int64_t first = int64_t{blockIdx.x} * WARP_SIZE; first < length;
         first += gridDim.x * WARP_SIZE) {
        const int64_t column = first + lane;
        double sum = 0;
        for (int64_t band = warp; column < length && band < bands.count; band += WARPS)
            sum += sums[band * length + column];
        of_warp[warp][lane] = sum;
        __syncthreads();
        if (warp == 0 && column < length) {
            for (int other = 1; other < WARPS; other++)
                sum += of_warp[other][lane];
            (blockIdx.y == 0 ? weight_grad : bias_grad)[column] = static_cast<float>(sum);
        }
        __syncthreads();
    }
}

template <typename T> c10l_status sum_columns(const c10l_plan *plan, const Backward &job) {
    const int64_t length = job.groups.length;
    float *weight_grad = data_of<float>(plan->outputs[1]);
    float *bias_grad = data_of<float>(plan->outputs[2]);
    Bands bands = bands_for(job.groups, FloatPacket<T>::SIZE);
    const bool are_several = bands.count > 1;
    const Owned sums(scratch_if<float>(are_several, plan, 2 * bands.count * length));
    CUDA_TRY(sums.status());
    bands.weight_sums = are_several ? data_of<float>(sums) : weight_grad;
    bands.bias_sums = are_several ? bands.weight_sums + bands.count * length : bias_grad;
    const dim3 grid(blocks_for(plan, bands.tiles), static_cast<unsigned>(bands.count));
    CUDA_TRY(launch(plan, sum_bands<T>, grid, BLOCK_SIZE, job, bands));
    if (!are_several)
        return C10L_OK;
    return launch(plan, combine_bands, dim3(blocks_for(plan, length, WARP_SIZE), 2), BLOCK_SIZE,
                  bands, length, weight_grad, bias_grad);
}

c10l_status backward(const c10l_plan *plan, const c10l_native_layer_norm_backward_args *args) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const RowGroups groups = groups_of(plan, args->rstd, args->normalized_shape);
    const bool needs_shifts = args->for_parameters && args->mean != C10L_NONE;
    const Owned grad(c10l_plan_contiguous(args->grad, plan->dtype));
    const Owned input(c10l_plan_contiguous(args->input, plan->dtype));
    const Owned mean(c10l_plan_contiguous(args->mean, C10L_FLOAT32));
    const Owned rstd(c10l_plan_contiguous(args->rstd, C10L_FLOAT32));
    const Owned weight(as_columns(plan, args->weight));
    const Owned of_parts(scratch_if<RowSums>(groups.parts > 1, plan, groups.rows * groups.parts));
    const Owned shifts(scratch_if<float>(needs_shifts, plan, groups.rows));
    CUDA_TRY(status_of({grad, input, mean, rstd, weight, of_parts, shifts}));
    const Backward job = {groups,
                          data_of(grad),
                          data_of(input),
                          data_of<float>(mean),
                          data_of<float>(rstd),
                          columns_of(weight),
                          data_of<RowSums>(of_parts),
                          data_of<float>(shifts),
                          args->for_input ? data_of(plan->outputs[0]) : nullptr};
    return with_float_type(plan->dtype, [&](auto type) -> c10l_status {
        using T = decltype(type);
        if (args->for_input || needs_shifts)
            CUDA_TRY(launch_stages(plan, differentiate_rows<T>, job));
        return args->for_parameters ? sum_columns<T>(plan, job) : C10L_OK;
    });
}

} // namespace

c10l_status cuda_register_layer_norm(void) {
    return register_kernels({
        {"native_layer_norm", untyped<layer_norm>},
        {"native_layer_norm_backward", untyped<backward>},
        {"native_rms_norm", untyped<rms_norm>},
    });
}
