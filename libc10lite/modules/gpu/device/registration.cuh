/* Registering C++ functions as the kernels of ops. */
#pragma once

#include "device/launch.cuh"
#include "runtime/registry.h"

#include <c10lite/op_args.h>
#include <initializer_list>

template <typename Args> const Args *args_type(c10l_status (*)(const c10l_plan *, const Args *));

/* A c10l_device_kernel from a function that takes the op's own struct of arguments. */
template <auto function> c10l_status untyped(const c10l_plan *plan, const void *args) {
    return function(plan, static_cast<decltype(args_type(function))>(args));
}

template <size_t count> c10l_status register_kernels(const cuda_kernel_entry (&entries)[count]) {
    return cuda_register_kernels(entries, count);
}

/* For a translation unit of several files, each of which has a function that registers its ops. */
inline c10l_status register_each(std::initializer_list<c10l_status (*)()> functions) {
    for (const auto function : functions)
        CUDA_TRY(function());
    return C10L_OK;
}
