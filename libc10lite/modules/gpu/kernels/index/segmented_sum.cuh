/* Adding slices to the rows that indices name, as a sort and a segmented sum, with no
 * atomics.
 *
 * Sorting the indices puts the terms of each row in one segment. A block takes a tile of columns,
 * and the segments that start in one chunk of the sorted keys. All its threads load a chunk's terms
 * into shared memory, and then one thread adds up each segment of each column. So each element has
 * one writer, which adds in the order of the indices, as the CPU does. */
#pragma once

#include "device/byte_walk.cuh"
#include "kernels/index/index_sort.cuh"

namespace {

/* A thread has this many loads in flight, and a block's float terms take 16 KiB of shared memory.
 */
constexpr unsigned TERMS_PER_THREAD = 16;
constexpr unsigned MAX_TILE_WIDTH = WARP_SIZE; /* so that a warp's loads of one row coalesce */
constexpr unsigned MAX_CHUNK_LENGTH = 512; /* bounds the keys in shared memory, for narrow tiles */
constexpr Key PAST_THE_END = UINT64_MAX;

template <typename T> struct Arithmetic {
    using Total = float;

    __device__ static float read(T value) {
        return widen(value);
    }
    __device__ static T finish(float total, unsigned divisor) {
        return narrow<T>(divisor == 1 ? total : total / static_cast<float>(divisor));
    }
};

/* Integers are added as unsigned ones, so that sums wrap. */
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

/* After each span of terms, a running sum is carried into a total, and keeps what that could not
 * take. These are the steps of the CPU's gradient of embedding. */
template <typename Number> struct LongSum {
    static constexpr unsigned SPAN = 256;
    Number running;
    Number total;
    unsigned length;

    __device__ void add(Number term) {
        if (length % SPAN == 0 && length > 0) {
            const Number before = total;
            total += running;
            const Number remainder = running - (total - before);
            running = remainder * 0 == 0 ? remainder : 0; /* an infinity leaves none */
        }
        running += term;
        length++;
    }

    __device__ Number result() const {
        return length > SPAN ? running + total : running;
    }
};

struct SegmentedSum {
    char *to;
    const char *from;
    int64_t row_stride; /* in `to` */
    bool keeps_target;  /* adds to what `to` holds */
    bool takes_mean = false;

    /* add_slices sets the rest. */
    const Key *keys = nullptr;
    int64_t count = 0;
    unsigned tile_shift = 0; /* a tile has 1 << this many columns */
    unsigned chunk_length = 0;
    int64_t tiles = 0;
    int64_t tasks = 0;
};

template <typename T> struct Chunk {
    Key keys[MAX_CHUNK_LENGTH + 1];        /* the last is the first of the next chunk */
    int64_t sources[MAX_CHUNK_LENGTH + 1]; /* where each key's slice starts in `from` */
    Total<T> terms[TERMS_PER_THREAD * BLOCK_SIZE];

    /* For each column, the sum so far of the segment that goes on into the next chunk. */
    LongSum<Total<T>> open_sums[MAX_TILE_WIDTH];
};

/* One thread's part of a task. */
struct ThreadTask {
    unsigned lane;     /* its column within the tile */
    Offsets column;    /* where that is in the tensors */
    unsigned low, end; /* the rows whose segments start in the task's first chunk */

    __device__ bool owns(Key key) const {
        return row_of(key) >= low && row_of(key) < end;
    }
};

/* All loads are issued before any is used, so that their latencies overlap. */
template <typename T>
__device__ void load_terms(Chunk<T> &chunk, const SegmentedSum &job, const ThreadTask &own,
                           Total<T> factor) {
    const char *column = job.from + own.column.from;
    T values[TERMS_PER_THREAD];
#pragma unroll
    for (unsigned k = 0; k < TERMS_PER_THREAD; k++) {
        const unsigned at = (k * BLOCK_SIZE + threadIdx.x) >> job.tile_shift;
        const Key key = at < job.chunk_length ? chunk.keys[at] : PAST_THE_END;
        values[k] = own.owns(key) ? *reinterpret_cast<const T *>(column + chunk.sources[at]) : T{};
    }
#pragma unroll
    for (unsigned k = 0; k < TERMS_PER_THREAD; k++)
        chunk.terms[k * BLOCK_SIZE + threadIdx.x] = factor * Arithmetic<T>::read(values[k]);
}

/* After a task's first chunk only its last segment is left, so a single thread for each column
 * reads and writes the open sum. */
template <typename T>
__device__ void add_segment(Chunk<T> &chunk, const SegmentedSum &job, const ThreadTask &own,
                            unsigned first, bool is_resumed) {
    const unsigned row = row_of(chunk.keys[first]);
    unsigned end = first + 1;
    if (row_of(chunk.keys[end]) == row)
        end += count_below(chunk.keys + end, job.chunk_length - end, Key{row + 1} << 32);

    T *target = reinterpret_cast<T *>(job.to + own.column.to + row * job.row_stride);
    LongSum<Total<T>> sum = {};
    if (is_resumed)
        sum = chunk.open_sums[own.lane];
    else if (job.keeps_target)
        sum.running = Arithmetic<T>::read(*target);
#pragma unroll 4
    for (unsigned at = first; at < end; at++)
        sum.add(chunk.terms[(at << job.tile_shift) + own.lane]);

    if (row_of(chunk.keys[end]) == row)
        chunk.open_sums[own.lane] = sum;
    else
        *target = Arithmetic<T>::finish(sum.result(), job.takes_mean ? sum.length : 1);
}

template <typename T>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    add_segments(const SegmentedSum job, const ByteWalk positions, const ByteWalk columns,
                 Total<T> factor) {
    __shared__ Chunk<T> chunk;
    const unsigned length = job.chunk_length;
    for (int64_t task = blockIdx.x; task < job.tasks; task += gridDim.x) {
        const int64_t first = task / job.tiles * length;
        const int64_t last = (first + length < job.count ? first + length : job.count) - 1;
        if (row_of(job.keys[first]) == NO_ROW)
            continue;
        const unsigned lane = threadIdx.x & ((1U << job.tile_shift) - 1);
        const int64_t column = (task % job.tiles << job.tile_shift) + lane;
        const bool has_column = column < columns.count;
        const unsigned last_row = row_of(job.keys[last]);
        const ThreadTask own = {lane, columns.at(has_column ? column : 0),
                                first == 0 ? 0 : row_of(job.keys[first - 1]) + 1,
                                last_row == NO_ROW ? NO_ROW : last_row + 1};

        for (int64_t start = first; start == first || own.owns(chunk.keys[length]);
             start += length) {
            __syncthreads();
            for (unsigned k = threadIdx.x; k <= length; k += BLOCK_SIZE) {
                const Key key = start + k < job.count ? job.keys[start + k] : PAST_THE_END;
                chunk.keys[k] = key;
                chunk.sources[k] = own.owns(key) ? positions.at(position_of(key)).from : 0;
            }
            __syncthreads();
            if (has_column)
                load_terms(chunk, job, own, factor);
            __syncthreads();
#pragma unroll 1
            for (unsigned at = threadIdx.x >> job.tile_shift; has_column && at < length;
                 at += BLOCK_SIZE >> job.tile_shift) {
                const Key key = chunk.keys[at];
                if (own.owns(key) && (at == 0 || row_of(chunk.keys[at - 1]) != row_of(key)))
                    add_segment(chunk, job, own, at, start > first);
            }
        }
    }
}

template <typename T>
c10l_status launch_as(const c10l_plan *plan, const SegmentedSum &job, const ByteWalk &positions,
                      const ByteWalk &columns, const c10l_scalar &alpha) {
    const c10l_dtype dtype = c10l_tensor_dtype(plan->outputs[0]);
    Total<T> factor;
    c10l_element_store(&factor, is_float(dtype) ? C10L_FLOAT32 : dtype, &alpha);
    return launch(plan, add_segments<T>, blocks_for(plan, job.tasks), BLOCK_SIZE, job, positions,
                  columns, factor);
}

/* For at least one index, and a target of int32, int64 or a dtype of is_float. The index is read
 * before anything is written, so it may overlap the target. `positions` finds the slice of each
 * index in `from`, and `columns` the elements of a slice at both ends. */
c10l_status add_slices(const c10l_plan *plan, const Destinations &destinations, SegmentedSum job,
                       const ByteWalk &positions, const ByteWalk &columns,
                       const c10l_scalar &alpha) {
    unsigned width = 1;
    for (job.tile_shift = 0; width < MAX_TILE_WIDTH && width < columns.count; width *= 2)
        job.tile_shift++;
    const unsigned room = TERMS_PER_THREAD * BLOCK_SIZE / width;
    job.chunk_length = room < MAX_CHUNK_LENGTH ? room : MAX_CHUNK_LENGTH;
    job.tiles = ceil_div(columns.count, width);

    const c10l_dtype dtype = c10l_tensor_dtype(plan->outputs[0]);
    const auto add_as = [&](auto type) {
        return launch_as<decltype(type)>(plan, job, positions, columns, alpha);
    };
    return with_sorted_keys(plan, destinations, [&](const Key *keys, int64_t count) {
        job.keys = keys;
        job.count = count;
        job.tasks = job.tiles * ceil_div(count, job.chunk_length);
        if (dtype == C10L_INT32)
            return add_as(uint32_t{});
        return dtype == C10L_INT64 ? add_as(uint64_t{}) : with_float_type(dtype, add_as);
    });
}

} // namespace
