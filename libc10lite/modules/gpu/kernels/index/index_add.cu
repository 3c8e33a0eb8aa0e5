/* Adding slices to the rows that indices name: index_add, and the gradient of embedding.
 *
 * The indices are sorted, which puts the terms of each row in one run. A block takes a strip of
 * columns and the runs that start in one stage of the keys. All its threads load a stage's terms
 * into shared memory, and then one thread adds up each run of each column. So there is one writer
 * for each element, and it adds in the order of the indices, as the CPU does. */
#include "device/moves.cuh"
#include "kernels/index/index_sort.cuh"

using namespace index_sort;
using namespace moves;

namespace {

constexpr unsigned TERMS_PER_THREAD = 16;
constexpr unsigned WIDEST_STRIP = WARP;
constexpr unsigned LONGEST_STAGE = 512;

template <typename T> struct Arithmetic {
    using Total = float;

    __device__ static float read(T value) {
        return widen(value);
    }
    __device__ static T finish(float total, unsigned divisor) {
        return narrow<T>(divisor == 1 ? total : total / static_cast<float>(divisor));
    }
};

/* Unsigned, so that sums wrap. */
template <typename T> struct Wrapping {
    using Total = T;

    __device__ static T read(T value) {
        return value;
    }
    __device__ static T finish(T total, unsigned) {
        return total;
    }
};
template <> struct Arithmetic<uint32_t> : Wrapping<uint32_t> {};
template <> struct Arithmetic<uint64_t> : Wrapping<uint64_t> {};

template <typename T> using Total = typename Arithmetic<T>::Total;

struct Sums {
    char *to;
    const char *from;
    int64_t row_stride;      /* in `to` */
    int64_t position_stride; /* in `from` */
    bool keeps_target;
    bool takes_mean;

    /* add_slices sets the rest. */
    const Key *keys;
    int64_t count;
    unsigned strip_shift; /* a strip has 1 << this many columns */
    unsigned stage_length;
    int64_t strips;
    int64_t tasks;
};

template <typename T> struct Stage {
    Key keys[LONGEST_STAGE + 1]; /* with the next stage's first */
    Total<T> terms[TERMS_PER_THREAD * THREADS];

    /* For each column, of the run that goes on into the next stage. */
    Total<T> open_total[WIDEST_STRIP];
    unsigned open_length[WIDEST_STRIP];
};

/* One thread's part of a task. */
struct Share {
    unsigned lane;     /* its column within the strip */
    Offsets column;    /* where that is in the tensors */
    unsigned low, end; /* the rows whose runs start in the task's first stage */

    __device__ bool owns(Key key) const {
        return row_of(key) >= low && row_of(key) < end;
    }
};

/* All loads are issued before any is used, so that their latencies overlap. */
template <typename T>
__device__ void load_terms(Stage<T> &stage, const Sums &sums, const Share &share, Total<T> factor) {
    T values[TERMS_PER_THREAD];
#pragma unroll
    for (unsigned k = 0; k < TERMS_PER_THREAD; k++) {
        const unsigned at = (k * THREADS + threadIdx.x) >> sums.strip_shift;
        const Key key = at < sums.stage_length ? stage.keys[at] : PAST_THE_END;
        const int64_t offset = share.column.from + position_of(key) * sums.position_stride;
        values[k] = share.owns(key) ? *reinterpret_cast<const T *>(sums.from + offset) : T{};
    }
#pragma unroll
    for (unsigned k = 0; k < TERMS_PER_THREAD; k++)
        stage.terms[k * THREADS + threadIdx.x] = factor * Arithmetic<T>::read(values[k]);
}

/* After a task's first stage only its last run is left, so one thread reads and writes what is
 * open. */
template <typename T>
__device__ void add_run(Stage<T> &stage, const Sums &sums, const Share &share, unsigned first,
                        bool is_resumed) {
    const unsigned row = row_of(stage.keys[first]);
    unsigned end = first + 1;
    if (row_of(stage.keys[end]) == row)
        end += count_below(stage.keys + end, sums.stage_length - end, Key{row + 1} << 32);

    T *target = reinterpret_cast<T *>(sums.to + share.column.to + row * sums.row_stride);
    Total<T> total = 0;
    unsigned length = end - first;
    if (is_resumed) {
        total = stage.open_total[share.lane];
        length += stage.open_length[share.lane];
    } else if (sums.keeps_target) {
        total = Arithmetic<T>::read(*target);
    }
#pragma unroll 4
    for (unsigned at = first; at < end; at++)
        total += stage.terms[(at << sums.strip_shift) + share.lane];

    if (row_of(stage.keys[end]) == row) {
        stage.open_total[share.lane] = total;
        stage.open_length[share.lane] = length;
    } else {
        *target = Arithmetic<T>::finish(total, sums.takes_mean ? length : 1);
    }
}

template <typename T>
static __global__ void __launch_bounds__(THREADS)
    add_runs(const Sums sums, const Walk columns, Total<T> factor) {
    __shared__ Stage<T> stage;
    const unsigned length = sums.stage_length;
    for (int64_t task = blockIdx.x; task < sums.tasks; task += gridDim.x) {
        const int64_t first = task / sums.strips * length;
        const int64_t last = (first + length < sums.count ? first + length : sums.count) - 1;
        if (row_of(sums.keys[first]) == NO_ROW)
            continue;
        const unsigned lane = threadIdx.x & ((1U << sums.strip_shift) - 1);
        const int64_t column = (task % sums.strips << sums.strip_shift) + lane;
        const bool has_column = column < columns.count;
        const unsigned last_row = row_of(sums.keys[last]);
        const Share share = {lane, columns.at(has_column ? column : 0),
                             first == 0 ? 0 : row_of(sums.keys[first - 1]) + 1,
                             last_row == NO_ROW ? NO_ROW : last_row + 1};

        for (int64_t start = first; start == first || share.owns(stage.keys[length]);
             start += length) {
            __syncthreads();
            for (unsigned k = threadIdx.x; k <= length; k += THREADS)
                stage.keys[k] = start + k < sums.count ? sums.keys[start + k] : PAST_THE_END;
            __syncthreads();
            if (has_column)
                load_terms(stage, sums, share, factor);
            __syncthreads();
#pragma unroll 1
            for (unsigned at = threadIdx.x >> sums.strip_shift; has_column && at < length;
                 at += THREADS >> sums.strip_shift) {
                const Key key = stage.keys[at];
                if (share.owns(key) && (at == 0 || row_of(stage.keys[at - 1]) != row_of(key)))
                    add_run(stage, sums, share, at, start > first);
            }
        }
    }
}

template <typename T>
c10l_status launch_as(const c10l_plan *plan, const Sums &sums, const Walk &columns,
                      const c10l_scalar &alpha) {
    const c10l_dtype dtype = c10l_tensor_dtype(plan->outputs[0]);
    Total<T> factor;
    c10l_element_store(&factor, is_float(dtype) ? C10L_FLOAT32 : dtype, &alpha);
    return launch(plan, add_runs<T>, blocks_for(plan, sums.tasks), THREADS, sums, columns, factor);
}

struct Destinations {
    const char *op;
    c10l_tensor *index;
    int64_t rows;
    int64_t padding;

    bool fit_in_keys() const {
        return rows <= MOST_ROWS && c10l_numel(index) <= MOST_INDICES;
    }
};

/* The index is read before anything is written, so it may overlap the target. */
c10l_status add_slices(const c10l_plan *plan, const Destinations &destinations, Sums sums,
                       const Walk &columns, const c10l_scalar &alpha) {
    const c10l_dtype index_dtype = c10l_tensor_dtype(destinations.index);
    const Owned index(c10l_plan_contiguous(destinations.index, index_dtype));
    CUDA_TRY(index.status());
    sums.count = c10l_numel(index);
    const Owned scratch(new_scratch(plan, sums.count));
    CUDA_TRY(scratch.status());
    Indices indices = {data_of(index),    index_dtype,          sums.count,
                       destinations.rows, destinations.padding, {}};
    CUDA_TRY(make_index_check(plan, destinations.op, &indices.check));
    CUDA_TRY(sort(plan, indices, scratch, &sums.keys));

    unsigned width = 1;
    for (sums.strip_shift = 0; width < WIDEST_STRIP && width < columns.count; width *= 2)
        sums.strip_shift++;
    const unsigned room = TERMS_PER_THREAD * THREADS / width;
    sums.stage_length = room < LONGEST_STAGE ? room : LONGEST_STAGE;
    sums.strips = ceil_div(columns.count, width);
    sums.tasks = sums.strips * ceil_div(sums.count, sums.stage_length);

    const c10l_dtype dtype = c10l_tensor_dtype(plan->outputs[0]);
    if (dtype == C10L_INT32)
        return launch_as<uint32_t>(plan, sums, columns, alpha);
    if (dtype == C10L_INT64)
        return launch_as<uint64_t>(plan, sums, columns, alpha);
    return with_float_type(
        dtype, [&](auto type) { return launch_as<decltype(type)>(plan, sums, columns, alpha); });
}

/* For a tensor that has elements. */
uintptr_t end_address(const c10l_tensor *tensor) {
    int64_t span = c10l_dtype_size(c10l_tensor_dtype(tensor));
    for (int64_t d = 0; d < c10l_dim(tensor); d++)
        span += (c10l_size(tensor, d) - 1) * byte_stride(tensor, d);
    return reinterpret_cast<uintptr_t>(data_of<char>(tensor) + span);
}

bool may_overlap(const c10l_tensor *a, const c10l_tensor *b) {
    return reinterpret_cast<uintptr_t>(c10l_data(a)) < end_address(b) &&
           reinterpret_cast<uintptr_t>(c10l_data(b)) < end_address(a);
}

Walk columns_of(const c10l_tensor *target, const c10l_tensor *source, int64_t dim) {
    Walk columns(1, {});
    for (int64_t d = c10l_dim(target) - 1; d >= 0; d--) {
        if (d != dim)
            columns.add(c10l_size(target, d), {byte_stride(target, d), byte_stride(source, d), 0});
    }
    columns.drop_single_start();
    return columns;
}

c10l_status index_add(const c10l_plan *plan, const c10l_index_add_args *args) {
    c10l_tensor *target = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(target);
    const int64_t dim = wrapped(args->dim, target);
    const Axis rows = axis_of(target, dim);
    const Destinations destinations = {"index_add", args->index, rows.size, -1};
    if (!(is_float(dtype) || dtype == C10L_INT32 || dtype == C10L_INT64) ||
        !destinations.fit_in_keys() || c10l_dim(target) > Walk::MOST_DIMS)
        return C10L_DECLINED;
    if (target != args->self)
        CUDA_TRY(c10l_plan_copy(target, args->self));
    if (c10l_numel(args->index) == 0)
        return C10L_OK;

    c10l_tensor *source = args->source;
    const bool overlaps = may_overlap(target, source);
    const Owned copy(overlaps ? c10l_plan_scratch(plan, c10l_sizes(source), c10l_dim(source), dtype)
                              : nullptr);
    if (overlaps) {
        CUDA_TRY(c10l_plan_copy(copy, source));
        source = copy;
    }
    Sums sums = {};
    sums.to = data_of<char>(target);
    sums.from = data_of<char>(source);
    sums.row_stride = rows.stride;
    sums.position_stride = axis_of(source, dim).stride;
    sums.keeps_target = true;
    return add_slices(plan, destinations, sums, columns_of(target, source, dim), args->alpha);
}

c10l_status clear(const c10l_plan *plan, const c10l_tensor *tensor) {
    const OnDevice device(plan);
    CUDA_TRY(device.status());
    const int64_t bytes = c10l_numel(tensor) * c10l_dtype_size(c10l_tensor_dtype(tensor));
    return cuda_check(
        cudaMemsetAsync(c10l_data(tensor), 0, static_cast<size_t>(bytes), stream_of(plan)),
        "cudaMemsetAsync");
}

c10l_status embedding_dense_backward(const c10l_plan *plan,
                                     const c10l_embedding_dense_backward_args *args) {
    const c10l_tensor *result = plan->outputs[0];
    const c10l_dtype dtype = c10l_tensor_dtype(result);
    const int64_t rows = args->num_weights;
    const int64_t padding =
        args->padding_idx.present ? (args->padding_idx.value + rows) % rows : -1;
    const Destinations destinations = {"embedding_dense_backward", args->indices, rows, padding};
    if (!is_float(dtype) || !destinations.fit_in_keys())
        return C10L_DECLINED;
    CUDA_TRY(clear(plan, result));
    if (c10l_numel(args->indices) == 0)
        return C10L_OK;

    const Owned grad(c10l_plan_contiguous(args->grad_output, dtype));
    CUDA_TRY(grad.status());
    const int64_t width = c10l_size(result, 1);
    const int64_t item_size = c10l_dtype_size(dtype);
    Sums sums = {};
    sums.to = data_of<char>(result);
    sums.from = data_of<char>(grad);
    sums.row_stride = sums.position_stride = width * item_size;
    sums.takes_mean = args->scale_grad_by_freq;
    return add_slices(plan, destinations, sums, Walk(width, {item_size, item_size, 0}),
                      {C10L_SCALAR_INT, 1, 0, 0});
}

} // namespace

c10l_status cuda_register_index_add(void) {
    return register_kernels({{"index_add", untyped<index_add>},
                             {"embedding_dense_backward", untyped<embedding_dense_backward>}});
}
