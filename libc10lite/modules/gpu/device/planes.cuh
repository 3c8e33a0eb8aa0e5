/* Batches of signals, images or volumes in any layout, and kernels with a thread for each element.
 *
 * As on the CPU, a plane always has three axes. Those that a tensor lacks come first, with size 1.
 */
#pragma once

#include "device/divider.cuh"
#include "device/numbers.cuh"
#include "device/tensors.cuh"

constexpr int AXES = 3;

/* The longest dimension that these kernels take. A sum of four positions still fits an int. */
constexpr int64_t MAX_EXTENT = INT32_MAX / 4;

inline bool has_small_extents(std::initializer_list<const c10l_tensor *> tensors) {
    for (const c10l_tensor *tensor : tensors) {
        for (int64_t d = 0; d < c10l_dim(tensor); d++) {
            if (c10l_size(tensor, d) > MAX_EXTENT)
                return false;
        }
    }
    return true;
}

/* A dimension's size, ready to take an index apart. */
struct Modulus {
    int64_t size;
    Divider divider;

    static Modulus of(int64_t size) {
        return {size, Divider::by(size > 0 ? size : 1)};
    }

    /* Divides `index` by the size, and gives the remainder. */
    __device__ int64_t take_from(int64_t &index) const {
        const int64_t whole = index;
        index = whole > INT32_MAX ? whole / size : divider.divide(static_cast<uint32_t>(whole));
        return whole - index * size;
    }
};

/* A position in a plane, or a plane's sizes. */
struct Point {
    int along[AXES];

    __host__ __device__ int64_t volume() const {
        return int64_t{along[0]} * along[1] * along[2];
    }

    /* The row-major index in a plane of these sizes. */
    __device__ int64_t index_in(const Point &sizes) const {
        return (int64_t{along[0]} * sizes.along[1] + along[1]) * sizes.along[2] + along[2];
    }
};

/* Turns a row-major index into a position. */
struct PlaneIndexer {
    Modulus along[AXES];

    static PlaneIndexer of(const Point &sizes) {
        return {{Modulus::of(sizes.along[0]), Modulus::of(sizes.along[1]),
                 Modulus::of(sizes.along[2])}};
    }

    /* It leaves the number of the plane in `index`. */
    __device__ Point take_from(int64_t &index) const {
        Point point;
#pragma unroll
        for (int axis = AXES - 1; axis >= 0; axis--)
            point.along[axis] = static_cast<int>(along[axis].take_from(index));
        return point;
    }
};

/* Where an element is in a batch, or a batch's sizes. */
struct Place {
    int sample;
    int channel;
    Point point;

    int64_t volume() const {
        return point.volume() * channel * sample;
    }

    __device__ Place at(const Point &other) const {
        return {sample, channel, other};
    }
};

/* Strides count elements. */
struct Planes {
    void *data;
    c10l_dtype dtype;
    Place sizes;
    int64_t sample_stride;
    int64_t channel_stride;
    int64_t strides[AXES];

    /* For a tensor with small extents: ([batch,] channels, and `axes` dimensions). */
    static Planes of(const c10l_tensor *tensor, int64_t axes) {
        Planes planes = {
            c10l_data(tensor), c10l_tensor_dtype(tensor), {1, 1, {{1, 1, 1}}}, 0, 0, {}};
        const auto read = [&](int64_t dim, int &size, int64_t &stride) {
            size = static_cast<int>(c10l_size(tensor, dim));
            stride = c10l_stride(tensor, dim);
        };
        for (int64_t back = 1; back <= axes; back++)
            read(-back, planes.sizes.point.along[AXES - back], planes.strides[AXES - back]);
        read(-axes - 1, planes.sizes.channel, planes.channel_stride);
        if (c10l_dim(tensor) > axes + 1)
            read(0, planes.sizes.sample, planes.sample_stride);
        return planes;
    }

    static Planes dense(void *data, c10l_dtype dtype, const Place &sizes, bool channels_last) {
        Planes planes = {data, dtype, sizes, 0, 0, {}};
        int64_t stride = channels_last ? sizes.channel : 1;
        for (int axis = AXES - 1; axis >= 0; axis--) {
            planes.strides[axis] = stride;
            stride *= sizes.point.along[axis];
        }
        planes.channel_stride = channels_last ? 1 : stride;
        planes.sample_stride = sizes.point.volume() * sizes.channel;
        return planes;
    }

    bool is_dense(bool channels_last) const {
        const Planes model = dense(data, dtype, sizes, channels_last);
        for (int axis = 0; axis < AXES; axis++) {
            if (sizes.point.along[axis] > 1 && strides[axis] != model.strides[axis])
                return false;
        }
        return (sizes.channel == 1 || channel_stride == model.channel_stride) &&
               (sizes.sample == 1 || sample_stride == model.sample_stride);
    }

    bool has_channels_last() const {
        return sizes.channel > 1 && channel_stride == 1;
    }

    /* Up to `count` samples, from `first` on. */
    Planes slice(int first, int count) const {
        Planes part = *this;
        part.data = static_cast<char *>(data) + first * sample_stride * c10l_dtype_size(dtype);
        part.sizes.sample = count < sizes.sample - first ? count : sizes.sample - first;
        return part;
    }

    __device__ int64_t offset_of(const Place &place) const {
        const int *at = place.point.along;
        return place.sample * sample_stride + place.channel * channel_stride + at[0] * strides[0] +
               at[1] * strides[1] + at[2] * strides[2];
    }

    /* For a type of the dtype's size. */
    template <typename T> __device__ T &item(const Place &place) const {
        return static_cast<T *>(data)[offset_of(place)];
    }

    /* These two are for a dtype of is_float. */
    __device__ float load(const Place &place) const {
        return load_float(data, dtype, offset_of(place));
    }

    __device__ void store(const Place &place, float value) const {
        store_float(data, dtype, offset_of(place), value);
    }
};

/* Numbers the places of a batch in the order of a dense layout, so that accesses coalesce. */
struct PlaceOrder {
    int64_t count;
    Modulus channels;
    PlaneIndexer plane;
    bool channels_last;

    __device__ Place at(int64_t index) const {
        int64_t channel = channels_last ? channels.take_from(index) : 0;
        const Point point = plane.take_from(index);
        if (!channels_last)
            channel = channels.take_from(index);
        return {static_cast<int>(index), static_cast<int>(channel), point};
    }
};

template <typename Body> __global__ void visit_places(const PlaceOrder order, const Body body) {
    for (int64_t i = grid_thread(); i < order.count; i += grid_stride())
        body(order.at(i));
}

/* Queues `body(place)` for each place of a batch of these sizes. */
template <typename Body>
c10l_status for_each_place(const c10l_plan *plan, const Place &sizes, bool channels_last,
                           const Body &body) {
    const PlaceOrder order = {sizes.volume(), Modulus::of(sizes.channel),
                              PlaneIndexer::of(sizes.point), channels_last};
    return launch(plan, visit_places<Body>, blocks_for(plan, order.count, BLOCK_SIZE), BLOCK_SIZE,
                  order, body);
}

template <typename Body>
c10l_status for_each_place(const c10l_plan *plan, const Planes &planes, const Body &body) {
    return for_each_place(plan, planes.sizes, planes.has_channels_last(), body);
}

/* The positions from `begin` up to `end` along an axis. */
struct Interval {
    int begin;
    int end;
};

/* The sum of `term(point)` over a box. Rows are summed apart, which keeps rounding errors small. */
template <typename Term> __device__ float sum_over(const Interval (&box)[AXES], Term term) {
    float total = 0;
#pragma unroll 1
    for (int z = box[0].begin; z < box[0].end; z++) {
#pragma unroll 1
        for (int y = box[1].begin; y < box[1].end; y++) {
            float of_row = 0;
#pragma unroll 1
            for (int x = box[2].begin; x < box[2].end; x++)
                of_row += term(Point{{z, y, x}});
            total += of_row;
        }
    }
    return total;
}
