/* Walking a source and a destination as bytes, for ops that only rearrange elements, of any dtype.
 *
 * The bytes of an element are the innermost dimension, so contiguous ones merge with it and are
 * then copied in the widest accesses that alignment allows. Unlike an IterWalk, it is built from
 * tensors and has 64-bit offsets, so one launch takes any size. */
#pragma once

#include "device/divider.cuh"
#include "device/tensors.cuh"

/* In bytes. `extra` is a third quantity that a kernel follows, such as its place in an index
 * tensor. */
struct Offsets {
    int64_t to, from, extra;

    bool operator==(const Offsets &other) const {
        return to == other.to && from == other.from && extra == other.extra;
    }
    __host__ __device__ Offsets operator*(int64_t times) const {
        return {to * times, from * times, extra * times};
    }
    __device__ Offsets operator+(const Offsets &other) const {
        return {to + other.to, from + other.from, extra + other.extra};
    }
};

struct WalkDim {
    Offsets strides;
    int64_t size;
    Divider divider;

    void resize(int64_t new_size) {
        size = new_size;
        divider = Divider::by(size);
    }

    __device__ int64_t divide(int64_t number) const {
        return number > INT32_MAX ? number / size : divider.divide(static_cast<uint32_t>(number));
    }
};

/* The offsets of a position in at least one dimension. The last one's size is not read. */
__device__ inline Offsets locate(const WalkDim *dims, int ndim, int64_t position) {
    Offsets offsets = {};
#pragma unroll 1
    for (int d = 0; d < ndim - 1; d++) {
        const int64_t outer = dims[d].divide(position);
        offsets = offsets + dims[d].strides * (position - outer * dims[d].size);
        position = outer;
    }
    return offsets + dims[ndim - 1].strides * position;
}

/* The dimensions go from the innermost outwards, and none is empty. */
struct ByteWalk {
    static constexpr int MAX_DIMS = 9; /* the bytes of an element, and 8 more */

    WalkDim dims[MAX_DIMS];
    int64_t count = 1;
    int ndim = 1;
    bool has_too_many_dims = false; /* then the walk must not be used */

    ByteWalk(int64_t size, Offsets strides) : dims{{strides, 0, {}}}, count(size) {
        dims[0].resize(size);
    }

    /* A walk that starts with the bytes of an element, and so can be vectorized. */
    static ByteWalk over_bytes(const c10l_tensor *tensor, int64_t extra_stride = 0) {
        return {c10l_dtype_size(c10l_tensor_dtype(tensor)), {1, 1, extra_stride}};
    }

    /* Adds an outer dimension, which is merged with the last if the strides allow. */
    void add(int64_t size, Offsets strides) {
        WalkDim &last = dims[ndim - 1];
        count *= size;
        if (size == 1 || strides == last.strides * last.size) {
            last.resize(last.size * size);
        } else if (ndim == MAX_DIMS) {
            has_too_many_dims = true;
        } else {
            dims[ndim].strides = strides;
            dims[ndim++].resize(size);
        }
    }

    /* Makes each position an access of up to 16 bytes, and returns that size. Whatever else the
     * kernel adds to an address must be a multiple of `displacement`. */
    int vectorize(const void *to, const void *from, int64_t displacement = 0) {
        MODULE_ASSERT(!has_too_many_dims && dims[0].strides.to == 1 && dims[0].strides.from == 1);
        int64_t bits = 16 | dims[0].size | displacement | reinterpret_cast<intptr_t>(to) |
                       reinterpret_cast<intptr_t>(from);
        for (int d = 1; d < ndim; d++)
            bits |= dims[d].strides.to | dims[d].strides.from;
        const int64_t access_size = bits & -bits; /* the largest power of two that divides all */
        count /= access_size;
        dims[0].strides = dims[0].strides * access_size;
        dims[0].resize(dims[0].size / access_size);
        drop_leading_unit_dim();
        return static_cast<int>(access_size);
    }

    void drop_leading_unit_dim() {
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

template <typename T> __device__ void copy_as(char *to, const char *from) {
    *reinterpret_cast<T *>(to) = from ? *reinterpret_cast<const T *>(from) : T{};
}

/* One aligned access. It writes zeros if `from` is null. */
__device__ inline void copy_bytes(char *to, const char *from, int access_size) {
    if (access_size == 16)
        copy_as<uint4>(to, from);
    else if (access_size == 8)
        copy_as<uint64_t>(to, from);
    else if (access_size == 4)
        copy_as<uint32_t>(to, from);
    else if (access_size == 2)
        copy_as<uint16_t>(to, from);
    else
        copy_as<uint8_t>(to, from);
}
