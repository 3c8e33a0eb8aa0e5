/* The window that convolution and pooling slide over planes. */
#pragma once

#include "device/planes.cuh"

/* Tap k of output o reads the input at o * stride + k * dilation - padding. */
struct WindowAxis {
    int size;
    int outputs;
    int kernel;
    int stride;
    int padding;
    int dilation;
    Divider by_stride;
    Divider by_dilation;

    /* It may lie in the padding. */
    __device__ int position_of(int output, int tap) const {
        return output * stride + tap * dilation - padding;
    }

    __device__ bool has(int position) const {
        return position >= 0 && position < size;
    }

    /* The output whose tap reads a position, or -1. */
    __device__ int reader_of(int position, int tap) const {
        const int start = position + padding - tap * dilation;
        if (start < 0)
            return -1;
        const int output = static_cast<int>(by_stride.divide(start));
        return output * stride == start && output < outputs ? output : -1;
    }
};

/* Lists that a shape function has checked. Each has one value, or one for each axis. */
struct WindowOptions {
    c10l_ints kernel_size;
    c10l_ints stride;
    c10l_ints padding;
    c10l_ints dilation;
};

struct Window {
    WindowAxis along[AXES];

    /* Declines a window whose positions could overflow an int. */
    c10l_status read(int64_t axes, const Point &inputs, const Point &outputs,
                     const WindowOptions &options) {
        for (int axis = 0; axis < AXES; axis++) {
            const int64_t at = axis - (AXES - axes);
            const auto option = [&](c10l_ints list, int64_t absent) {
                return at < 0 || list.count == 0 ? absent : list.items[list.count == 1 ? 0 : at];
            };
            /* A step that is never taken may be of any size. */
            const int64_t kernel = option(options.kernel_size, 1);
            const int64_t stride = outputs.along[axis] > 1 ? option(options.stride, kernel) : 1;
            const int64_t dilation = kernel > 1 ? option(options.dilation, 1) : 1;
            const int64_t padding = option(options.padding, 0);
            if (stride > MAX_EXTENT || padding > MAX_EXTENT || (kernel - 1) * dilation > MAX_EXTENT)
                return C10L_DECLINED;
            along[axis] = {inputs.along[axis],        outputs.along[axis],
                           static_cast<int>(kernel),  static_cast<int>(stride),
                           static_cast<int>(padding), static_cast<int>(dilation),
                           Divider::by(stride),       Divider::by(dilation)};
        }
        return C10L_OK;
    }

    /* The window whose one tap reads each position once. */
    static Window pointwise(const Point &sizes) {
        Window window;
        for (int axis = 0; axis < AXES; axis++) {
            const int size = sizes.along[axis];
            window.along[axis] = {size, size, 1, 1, 0, 1, Divider::by(1), Divider::by(1)};
        }
        return window;
    }

    bool is_pointwise() const {
        for (const WindowAxis &axis : along) {
            if (axis.kernel > 1 || axis.stride > 1 || axis.padding > 0 || axis.size != axis.outputs)
                return false;
        }
        return true;
    }

    __host__ __device__ Point kernel() const {
        return {{along[0].kernel, along[1].kernel, along[2].kernel}};
    }

    __host__ __device__ Point outputs() const {
        return {{along[0].outputs, along[1].outputs, along[2].outputs}};
    }

    __device__ Point position_of(const Point &output, const Point &tap) const {
        return {{along[0].position_of(output.along[0], tap.along[0]),
                 along[1].position_of(output.along[1], tap.along[1]),
                 along[2].position_of(output.along[2], tap.along[2])}};
    }

    __device__ bool has(const Point &position) const {
        return along[0].has(position.along[0]) && along[1].has(position.along[1]) &&
               along[2].has(position.along[2]);
    }

    /* Calls `body(tap)` in row-major order. */
    template <typename Body> __device__ void for_each_tap(Body body) const {
#pragma unroll 1
        for (int z = 0; z < along[0].kernel; z++) {
#pragma unroll 1
            for (int y = 0; y < along[1].kernel; y++) {
#pragma unroll 1
                for (int x = 0; x < along[2].kernel; x++)
                    body(Point{{z, y, x}});
            }
        }
    }

    /* Calls `body(tap, output)` for each that reads a position. */
    template <typename Body>
    __device__ void for_each_reader(const Point &position, Body body) const {
#pragma unroll 1
        for (int z = 0; z < along[0].kernel; z++) {
            const int slice = along[0].reader_of(position.along[0], z);
#pragma unroll 1
            for (int y = 0; slice >= 0 && y < along[1].kernel; y++) {
                const int row = along[1].reader_of(position.along[1], y);
#pragma unroll 1
                for (int x = 0; row >= 0 && x < along[2].kernel; x++) {
                    const int column = along[2].reader_of(position.along[2], x);
                    if (column >= 0)
                        body(Point{{z, y, x}}, Point{{slice, row, column}});
                }
            }
        }
    }
};
