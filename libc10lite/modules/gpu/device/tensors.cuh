/* Tensors in a kernel's host code: ownership, scratch memory, and strides in bytes. */
#pragma once

#include "device/launch.cuh"

#include <initializer_list>

/* Owns a reference, which may be NULL after a failure. */
class Owned {
  public:
    explicit Owned(c10l_tensor *tensor) : tensor_(tensor) {
    }
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() {
        c10l_release(tensor_);
    }

    operator c10l_tensor *() const {
        return tensor_;
    }
    c10l_status status() const {
        return tensor_ ? C10L_OK : c10l_last_error();
    }

  private:
    c10l_tensor *tensor_;
};

/* NULL for C10L_NONE. */
template <typename T = void> T *data_of(const c10l_tensor *tensor) {
    return tensor == C10L_NONE ? nullptr : static_cast<T *>(c10l_data(tensor));
}

/* The pending error, if any of the tensors could not be made. */
inline c10l_status status_of(std::initializer_list<const c10l_tensor *> tensors) {
    for (const c10l_tensor *tensor : tensors) {
        if (!tensor)
            return c10l_last_error();
    }
    return C10L_OK;
}

/* Uninitialised room for `count` values, or C10L_NONE if it is not needed. */
template <typename T>
c10l_tensor *scratch_if(bool is_needed, const c10l_plan *plan, int64_t count) {
    const int64_t sizes[] = {count, sizeof(T)};
    return is_needed ? c10l_plan_scratch(plan, sizes, 2, C10L_UINT8) : C10L_NONE;
}

inline int64_t byte_stride(const c10l_tensor *tensor, int64_t dim) {
    return c10l_stride(tensor, dim) * c10l_dtype_size(c10l_tensor_dtype(tensor));
}

/* Makes a dimension that has been checked count from the front. A 0-d tensor counts as a vector of
 * one element. */
inline int64_t wrapped_dim(int64_t dim, const c10l_tensor *tensor) {
    return c10l_dim(tensor) == 0 ? 0 : dim < 0 ? dim + c10l_dim(tensor) : dim;
}

/* One dimension of a tensor, with its stride in bytes. */
struct Extent {
    int64_t size = 1;
    int64_t stride = 0;
};

inline Extent extent_of(const c10l_tensor *tensor, int64_t dim) {
    return c10l_dim(tensor) == 0 ? Extent{}
                                 : Extent{c10l_size(tensor, dim), byte_stride(tensor, dim)};
}
