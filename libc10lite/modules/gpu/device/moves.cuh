/* Walking strided tensors whose dtype does not matter, in the widest units that alignment allows.
 * Strides and offsets are in bytes. */
#pragma once

#include "device/launch.cuh"

namespace moves {

constexpr int THREADS = 256;

/* `guide` is whatever else a kernel follows along the walk, such as an index tensor. */
struct Offsets {
    int64_t to, from, guide;

    bool operator==(const Offsets &other) const {
        return to == other.to && from == other.from && guide == other.guide;
    }
    __host__ __device__ Offsets operator*(int64_t times) const {
        return {to * times, from * times, guide * times};
    }
    __device__ Offsets operator+(const Offsets &other) const {
        return {to + other.to, from + other.from, guide + other.guide};
    }
};

struct Dim {
    Offsets strides;
    int64_t size;
    unsigned multiplier, shift; /* divide a number below 2^31 by the size */

    void resize(int64_t new_size) {
        size = new_size;
        for (shift = 0; shift < 31 && int64_t{1} << shift < size;)
            shift++;
        const int64_t excess = (int64_t{1} << shift) - size;
        multiplier = excess < 0 ? 0 : static_cast<unsigned>((excess << 32) / size + 1);
    }

    __device__ int64_t divide(int64_t number) const {
        if (number > INT32_MAX)
            return number / size;
        const auto low = static_cast<unsigned>(number);
        return (__umulhi(low, multiplier) + low) >> shift;
    }
};

/* There is at least one dimension. The last one's size is not read. */
__device__ inline Offsets locate(const Dim *dims, int ndim, int64_t position) {
    Offsets offsets = {};
#pragma unroll 1
    for (int d = 0; d < ndim - 1; d++) {
        const int64_t outer = dims[d].divide(position);
        offsets = offsets + dims[d].strides * (position - outer * dims[d].size);
        position = outer;
    }
    return offsets + dims[ndim - 1].strides * position;
}

/* Its dimensions go from the innermost outwards, and none is empty. */
struct Walk {
    static constexpr int MOST_DIMS = 9; /* the bytes of an item, and 8 more */

    Dim dims[MOST_DIMS];
    int64_t count = 1;
    int ndim = 1;
    bool is_too_deep = false; /* then the rest is of no use */

    Walk(int64_t size, Offsets strides) : dims{{strides, 0, 0, 0}}, count(size) {
        dims[0].resize(size);
    }

    /* One that starts with the bytes of an item, and so can be widened. */
    static Walk over_bytes(const c10l_tensor *tensor, int64_t guide_stride = 0) {
        return {c10l_dtype_size(c10l_tensor_dtype(tensor)), {1, 1, guide_stride}};
    }

    void add(int64_t size, Offsets strides) {
        Dim &last = dims[ndim - 1];
        count *= size;
        if (size == 1 || strides == last.strides * last.size) {
            last.resize(last.size * size);
        } else if (ndim == MOST_DIMS) {
            is_too_deep = true;
        } else {
            dims[ndim].strides = strides;
            dims[ndim++].resize(size);
        }
    }

    /* Makes it a walk over units, and returns their size. `displacement` divides whatever else the
     * kernel adds to an address. */
    int widen(const void *to, const void *from, int64_t displacement = 0) {
        int64_t bits = 16 | dims[0].size | displacement | reinterpret_cast<intptr_t>(to) |
                       reinterpret_cast<intptr_t>(from);
        for (int d = 1; d < ndim; d++)
            bits |= dims[d].strides.to | dims[d].strides.from;
        const int64_t unit = bits & -bits;
        count /= unit;
        dims[0].strides = dims[0].strides * unit;
        dims[0].resize(dims[0].size / unit);
        drop_single_start();
        return static_cast<int>(unit);
    }

    void drop_single_start() {
        if (ndim == 1 || dims[0].size > 1)
            return;
        ndim--;
        for (int d = 0; d < ndim; d++)
            dims[d] = dims[d + 1];
    }

    __device__ Offsets at(int64_t position) const {
        return locate(dims, ndim, position);
    }
};

inline int64_t byte_stride(const c10l_tensor *tensor, int64_t dim) {
    return c10l_stride(tensor, dim) * c10l_dtype_size(c10l_tensor_dtype(tensor));
}

/* For a dimension that has been checked. A 0-d tensor counts as a vector of one element. */
inline int64_t wrapped(int64_t dim, const c10l_tensor *tensor) {
    return c10l_dim(tensor) == 0 ? 0 : dim < 0 ? dim + c10l_dim(tensor) : dim;
}

/* What an index chooses from. */
struct Axis {
    int64_t size = 1;
    int64_t stride = 0;
};

inline Axis axis_of(const c10l_tensor *tensor, int64_t dim) {
    return c10l_dim(tensor) == 0 ? Axis{} : Axis{c10l_size(tensor, dim), byte_stride(tensor, dim)};
}

template <typename T> __device__ void move_as(char *to, const char *from) {
    *reinterpret_cast<T *>(to) = from ? *reinterpret_cast<const T *>(from) : T{};
}

/* Writes zeros if `from` is null. */
__device__ inline void move_unit(char *to, const char *from, int unit) {
    if (unit == 16)
        move_as<uint4>(to, from);
    else if (unit == 8)
        move_as<uint64_t>(to, from);
    else if (unit == 4)
        move_as<uint32_t>(to, from);
    else if (unit == 2)
        move_as<uint16_t>(to, from);
    else
        move_as<uint8_t>(to, from);
}

} // namespace moves
