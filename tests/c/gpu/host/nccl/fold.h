/* The arithmetic of the host's NCCL. Like the real one, it rounds to the type at every step. */
#pragma once

#include <collectives/nccl_abi.h>
#include <type_traits>
#include <vector>
#include <vendor/half.cuh>

namespace host_nccl {

/* Calls `body` with a value of the type. It returns false for a number that is no type. */
template <typename Body> bool with_type(int type, Body body) {
    const auto try_type = [&](int candidate, auto value) {
        if (type == candidate)
            body(value);
        return type == candidate;
    };
    return try_type(NCCL_INT8, int8_t{}) || try_type(NCCL_UINT8, uint8_t{}) ||
           try_type(NCCL_INT32, int32_t{}) || try_type(NCCL_UINT32, uint32_t{}) ||
           try_type(NCCL_INT64, int64_t{}) || try_type(NCCL_UINT64, uint64_t{}) ||
           try_type(NCCL_FLOAT16, Half{}) || try_type(NCCL_BFLOAT16, BFloat16{}) ||
           try_type(NCCL_FLOAT32, float{}) || try_type(NCCL_FLOAT64, double{});
}

/* 0 for a number that is no type. */
inline size_t size_of(int type) {
    size_t size = 0;
    with_type(type, [&](auto value) { size = sizeof value; });
    return size;
}

template <typename T> T combine(int op, T a, T b) {
    if (op == NCCL_MAX || op == NCCL_MIN)
        return (a > b) == (op == NCCL_MAX) ? a : b;
    return static_cast<T>(op == NCCL_PROD ? a * b : a + b);
}

/* The 16-bit floats are computed in float. */
template <typename T> auto to_wide(T value) {
    if constexpr (std::is_arithmetic_v<T>)
        return value;
    else
        return widen(value);
}

template <typename T, typename Wide> T from_wide(Wide value) {
    if constexpr (std::is_arithmetic_v<T>)
        return static_cast<T>(value);
    else
        return narrow<T>(value);
}

/* `terms` has `count` elements from each rank in turn. */
inline void fold(int type, int op, void *result, const char *terms, size_t count, size_t ranks) {
    with_type(type, [&](auto value) {
        using T = decltype(value);
        using Wide = decltype(to_wide(value));
        const T *all = reinterpret_cast<const T *>(terms);
        for (size_t i = 0; i < count; i++) {
            T total = all[i];
            for (size_t rank = 1; rank < ranks; rank++)
                total = from_wide<T>(combine(op, to_wide(total), to_wide(all[rank * count + i])));
            static_cast<T *>(result)[i] =
                op == NCCL_AVG ? from_wide<T>(to_wide(total) / Wide(ranks)) : total;
        }
    });
}

} // namespace host_nccl
