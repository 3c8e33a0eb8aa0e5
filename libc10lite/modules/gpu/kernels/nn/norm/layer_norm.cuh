/* layer_norm and rms_norm, and their gradients. As on the CPU, the mean is a center near it and a
 * shift from that, so a mean that is large against the spread costs no accuracy. */
#pragma once

#include "device/strips.cuh"
#include "device/teams.cuh"

namespace {
namespace row_norm {

/* Rows of several parts take two launches: one to measure the parts, and one to apply the sums. */
enum class Stage { BOTH, MEASURE, APPLY };

template <typename Job>
c10l_status launch_stages(const c10l_plan *plan, void (*kernel)(Job, Stage), const Job &job) {
    const unsigned blocks = job.teams.blocks(plan);
    const int threads = job.teams.block_size();
    if (job.teams.parts == 1)
        return launch(plan, kernel, blocks, threads, job, Stage::BOTH);
    CUDA_TRY(launch(plan, kernel, blocks, threads, job, Stage::MEASURE));
    return launch(plan, kernel, blocks, threads, job, Stage::APPLY);
}

template <typename T> __device__ Run<T> run_of(void *rows, const Teams &teams, const Part &part) {
    return {static_cast<T *>(rows) + part.row * teams.length + part.first, part.length};
}

Teams teams_of(const c10l_plan *plan, const c10l_tensor *rstd, c10l_ints shape) {
    int64_t length = 1;
    for (int64_t d = 0; d < shape.count; d++)
        length *= shape.items[d];
    return teams_for(c10l_numel(rstd), length, plan->dtype);
}

struct Moments {
    float center;
    float sum; /* of the deviations from the center */
    float squares;
};

struct Forward {
    Teams teams;
    void *input;
    Columns weight;
    Columns bias;
    float eps;
    Moments *of_parts;
    void *output;
    float *mean; /* NULL for rows that are not centered */
    float *rstd;
};

template <typename T> __device__ Moments measure(const Forward &job, const Run<T> &input) {
    constexpr int SIZE = Strip<T>::SIZE;
    const Teams &teams = job.teams;
    input.prefetch((teams.member() + teams.width) * SIZE, teams.width * SIZE);
    float center = 0;
    if (job.mean) {
#pragma unroll 1
        for (int at = teams.member() * SIZE; at < input.length; at += teams.width * SIZE) {
            for (const float x : input.load(at).items)
                center += x;
        }
        center = teams.joined(center, Sum{}) / static_cast<float>(input.length);
    }
    float sum = 0;
    float squares = 0;
#pragma unroll 1
    for (int at = teams.member() * SIZE; at < input.length; at += teams.width * SIZE) {
        for (const float x : input.load(at, center).items) {
            sum += x - center;
            squares = fmaf(x - center, x - center, squares);
        }
    }
    const Sums<2> total = teams.joined(Sums<2>{{sum, squares}}, Sum{});
    return {center, job.mean ? total.of[0] : 0, total.of[1]};
}

__device__ Moments join_parts(const Teams &teams, const Moments *of_parts) {
    float center = 0;
#pragma unroll 1
    for (int i = teams.member(); i < teams.parts; i += teams.width)
        center += of_parts[i].center * static_cast<float>(teams.length_of_part(i));
    center = teams.joined(center, Sum{}) / static_cast<float>(teams.length);
    Sums<2> total = {};
#pragma unroll 1
    for (int i = teams.member(); i < teams.parts; i += teams.width) {
        const Moments part = of_parts[i];
        const float gap = part.center - center;
        const float sum = fmaf(static_cast<float>(teams.length_of_part(i)), gap, part.sum);
        total = total + Sums<2>{{sum, fmaf(gap, part.sum + sum, part.squares)}};
    }
    total = teams.joined(total, Sum{});
    return {center, total.of[0], total.of[1]};
}

template <typename T>
__device__ void standardize(const Forward &job, const Part &part, const Moments &moments) {
    constexpr int SIZE = Strip<T>::SIZE;
    const Teams &teams = job.teams;
    const float count = static_cast<float>(teams.length);
    const float offset = moments.sum / count;
    const float variance = fmaf(-offset, offset, moments.squares / count);
    const float rstd = 1 / sqrtf((variance < 0 ? 0 : variance) + job.eps);
    const float center = moments.center + offset;
    const float shift = (moments.center - center) + offset;
    if (part.exists && part.index == 0 && teams.member() == 0) {
        job.rstd[part.row] = rstd;
        if (job.mean)
            job.mean[part.row] = center;
    }
#pragma unroll 1
    for (int at = teams.member() * SIZE; at < part.length; at += teams.width * SIZE) {
        Strip<T> strip = run_of<T>(job.input, teams, part).load(at);
        for (float &x : strip.items)
            x = (x - center - shift) * rstd;
        if (job.weight.data)
            strip *= job.weight.load<T>(part.first, part.length, at);
        if (job.bias.data)
            strip += job.bias.load<T>(part.first, part.length, at);
        run_of<T>(job.output, teams, part).store(at, strip);
    }
}

template <typename T>
__global__ void __launch_bounds__(WIDEST_TEAM) normalize_rows(const Forward job, Stage stage) {
    const Teams &teams = job.teams;
    teams.for_each_part([&](const Part &part) {
        const Moments moments = stage == Stage::APPLY
                                    ? join_parts(teams, job.of_parts + part.row * teams.parts)
                                    : measure(job, run_of<T>(job.input, teams, part));
        if (stage != Stage::MEASURE)
            standardize<T>(job, part, moments);
        else if (part.exists && teams.member() == 0)
            job.of_parts[part.row * teams.parts + part.index] = moments;
    });
}

c10l_status normalize(const c10l_plan *plan, const c10l_native_layer_norm_args &args,
                      const c10l_tensor *mean, const c10l_tensor *rstd) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const Teams teams = teams_of(plan, rstd, args.normalized_shape);
    const Owned input(c10l_plan_contiguous(args.input, plan->dtype));
    const Owned weight(as_columns(plan, args.weight));
    const Owned bias(as_columns(plan, args.bias));
    const Owned of_parts(scratch_if<Moments>(teams.parts > 1, plan, teams.rows * teams.parts));
    CUDA_TRY(status_of({input, weight, bias, of_parts}));
    const Forward job = {teams,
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

enum { GRADS, DEVIATIONS, PRODUCTS, ROW_SUM_COUNT };
using RowSums = Sums<ROW_SUM_COUNT>;

struct Backward {
    Teams teams;
    void *grad;
    void *input;
    const float *mean; /* NULL for rows that are not centered */
    const float *rstd;
    Columns weight;
    RowSums *of_parts;
    float *shifts;    /* what rounding took from each mean; NULL if not wanted */
    void *input_grad; /* the same */
};

template <typename T>
__device__ Strip<T> weighted_grad(const Backward &job, const Part &part, int at) {
    Strip<T> grad = run_of<T>(job.grad, job.teams, part).load(at);
    if (job.weight.data)
        grad *= job.weight.load<T>(part.first, part.length, at);
    return grad;
}

template <typename T>
__device__ RowSums sum_part(const Backward &job, const Part &part, float center) {
    constexpr int SIZE = Strip<T>::SIZE;
    const Teams &teams = job.teams;
    const int second = (teams.member() + teams.width) * SIZE;
    run_of<T>(job.input, teams, part).prefetch(second, teams.width * SIZE);
    run_of<T>(job.grad, teams, part).prefetch(second, teams.width * SIZE);
    RowSums sums = {};
#pragma unroll 1
    for (int at = teams.member() * SIZE; at < part.length; at += teams.width * SIZE) {
        const Strip<T> input = run_of<T>(job.input, teams, part).load(at, center);
        const Strip<T> grad = weighted_grad<T>(job, part, at);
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
    constexpr int SIZE = Strip<T>::SIZE;
    const Teams &teams = job.teams;
    const float count = static_cast<float>(teams.length);
    const float rstd = job.rstd[part.row];
    const float shift = job.mean ? sums.of[DEVIATIONS] / count : 0;
    const float level = job.mean ? sums.of[GRADS] / count : 0;
    const float slope = fmaf(-shift, level, sums.of[PRODUCTS] / count) * rstd;
    if (job.shifts && part.index == 0 && teams.member() == 0)
        job.shifts[part.row] = shift;
    if (!job.input_grad)
        return;
#pragma unroll 1
    for (int at = teams.member() * SIZE; at < part.length; at += teams.width * SIZE) {
        const Strip<T> input = run_of<T>(job.input, teams, part).load(at);
        Strip<T> grad = weighted_grad<T>(job, part, at);
#pragma unroll
        for (int i = 0; i < SIZE; i++) {
            const float standard = (input.items[i] - center - shift) * rstd;
            grad.items[i] = fmaf(standard, -slope, grad.items[i] - level) * rstd;
        }
        run_of<T>(job.input_grad, teams, part).store(at, grad);
    }
}

template <typename T>
__global__ void __launch_bounds__(WIDEST_TEAM) differentiate_rows(const Backward job, Stage stage) {
    const Teams &teams = job.teams;
    teams.for_each_part([&](const Part &part) {
        const float center = job.mean ? job.mean[part.row] : 0;
        RowSums sums = {};
        if (stage == Stage::APPLY) {
#pragma unroll 1
            for (int i = teams.member(); i < teams.parts; i += teams.width)
                sums = sums + job.of_parts[part.row * teams.parts + i];
        } else {
            sums = sum_part<T>(job, part, center);
        }
        sums = teams.joined(sums, Sum{});
        if (!part.exists)
            return;
        if (stage != Stage::MEASURE)
            differentiate<T>(job, part, center, sums);
        else if (teams.member() == 0)
            job.of_parts[part.row * teams.parts + part.index] = sums;
    });
}

/* The parameters' gradients are sums down the columns. A block takes a tile, which is `lanes`
 * strips wide, of one band of rows. The shape alone decides both. */
constexpr int TILE_THREADS = 256;

struct Bands {
    int lanes;
    int64_t tiles;
    int64_t count;
    int64_t rows;       /* of a band */
    float *weight_sums; /* [count, length], and so are the bias's */
    float *bias_sums;
};

Bands bands_for(const Teams &teams, int strip) {
    constexpr int64_t ENOUGH_BLOCKS = 1024;
    constexpr int64_t FEWEST_ROWS_OF_A_THREAD = 8;
    const int64_t strips = ceil_div(teams.length, strip);
    const int lanes = power_of_two_for(strips, WARP);
    const int64_t tiles = ceil_div(strips, lanes);
    const int64_t fewest = TILE_THREADS / lanes * FEWEST_ROWS_OF_A_THREAD;
    const int64_t even = ceil_div(teams.rows, ceil_div(ENOUGH_BLOCKS, tiles));
    const int64_t rows = even > fewest ? even : fewest;
    return {lanes, tiles,   teams.rows > rows ? ceil_div(teams.rows, rows) : 1,
            rows,  nullptr, nullptr};
}

/* Adds up the strips of the threads that have the same lane, and stores `length` of the sums. */
template <typename T>
__device__ void store_tile_sums(float *to, int length, int lanes, const Strip<T> &strip) {
    constexpr int SIZE = Strip<T>::SIZE;
    __shared__ float strips[TILE_THREADS * SIZE];
    __syncthreads(); /* an earlier call may still be reading */
#pragma unroll
    for (int i = 0; i < SIZE; i++)
        strips[threadIdx.x * SIZE + i] = strip.items[i];
    __syncthreads();
    const int column = static_cast<int>(threadIdx.x);
    if (column >= length)
        return;
    float sum = 0;
#pragma unroll 1
    for (int at = column; at < TILE_THREADS * SIZE; at += lanes * SIZE)
        sum += strips[at];
    to[column] = sum;
}

template <typename T> __global__ void sum_bands(const Backward job, const Bands bands) {
    constexpr int SIZE = Strip<T>::SIZE;
    const Teams &teams = job.teams;
    const int width = bands.lanes * SIZE;
    const int at = static_cast<int>(threadIdx.x % bands.lanes) * SIZE;
    const int64_t begin = blockIdx.y * bands.rows;
    const int64_t end = begin + bands.rows < teams.rows ? begin + bands.rows : teams.rows;
    for (int64_t tile = blockIdx.x; tile < bands.tiles; tile += gridDim.x) {
        const int64_t left = teams.length - tile * width;
        Part part = {begin + threadIdx.x / bands.lanes, 0, tile * width,
                     left < width ? static_cast<int>(left) : width, true};
        Strip<T> for_weight = {};
        Strip<T> for_bias = {};
#pragma unroll 1
        for (; part.row < end; part.row += TILE_THREADS / bands.lanes) {
            const float center = job.mean ? job.mean[part.row] : 0;
            const float shift = job.mean ? job.shifts[part.row] : 0;
            const float rstd = job.rstd[part.row];
            const Strip<T> input = run_of<T>(job.input, teams, part).load(at);
            const Strip<T> grad = run_of<T>(job.grad, teams, part).load(at);
#pragma unroll
            for (int i = 0; i < SIZE; i++) {
                const float standard = (input.items[i] - center - shift) * rstd;
                for_weight.items[i] = fmaf(grad.items[i], standard, for_weight.items[i]);
            }
            for_bias += grad;
        }
        const int64_t to = blockIdx.y * teams.length + part.first;
        store_tile_sums(bands.weight_sums + to, part.length, bands.lanes, for_weight);
        store_tile_sums(bands.bias_sums + to, part.length, bands.lanes, for_bias);
    }
}

/* The grid's second dimension chooses the parameter. */
__global__ void join_bands(const Bands bands, int64_t length, float *weight_grad,
                           float *bias_grad) {
    constexpr int WARPS = TILE_THREADS / WARP;
    __shared__ double of_warp[WARPS][WARP];
    const float *sums = blockIdx.y == 0 ? bands.weight_sums : bands.bias_sums;
    const unsigned lane = threadIdx.x % WARP;
    const unsigned warp = threadIdx.x / WARP;
    for (int64_t first = int64_t{blockIdx.x} * WARP; first < length; first += gridDim.x * WARP) {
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
    const int64_t length = job.teams.length;
    float *weight_grad = data_of<float>(plan->outputs[1]);
    float *bias_grad = data_of<float>(plan->outputs[2]);
    Bands bands = bands_for(job.teams, Strip<T>::SIZE);
    const bool are_several = bands.count > 1;
    const Owned sums(scratch_if<float>(are_several, plan, 2 * bands.count * length));
    CUDA_TRY(sums.status());
    bands.weight_sums = are_several ? data_of<float>(sums) : weight_grad;
    bands.bias_sums = are_several ? bands.weight_sums + bands.count * length : bias_grad;
    const dim3 grid(blocks_for(plan, bands.tiles), static_cast<unsigned>(bands.count));
    CUDA_TRY(launch(plan, sum_bands<T>, grid, TILE_THREADS, job, bands));
    if (!are_several)
        return C10L_OK;
    return launch(plan, join_bands, dim3(blocks_for(plan, length, WARP), 2), TILE_THREADS, bands,
                  length, weight_grad, bias_grad);
}

c10l_status backward(const c10l_plan *plan, const c10l_native_layer_norm_backward_args *args) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const Teams teams = teams_of(plan, args->rstd, args->normalized_shape);
    const bool needs_shifts = args->for_parameters && args->mean != C10L_NONE;
    const Owned grad(c10l_plan_contiguous(args->grad, plan->dtype));
    const Owned input(c10l_plan_contiguous(args->input, plan->dtype));
    const Owned mean(c10l_plan_contiguous(args->mean, C10L_FLOAT32));
    const Owned rstd(c10l_plan_contiguous(args->rstd, C10L_FLOAT32));
    const Owned weight(as_columns(plan, args->weight));
    const Owned of_parts(scratch_if<RowSums>(teams.parts > 1, plan, teams.rows * teams.parts));
    const Owned shifts(scratch_if<float>(needs_shifts, plan, teams.rows));
    CUDA_TRY(status_of({grad, input, mean, rstd, weight, of_parts, shifts}));
    const Backward job = {teams,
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

} // namespace row_norm
} // namespace
