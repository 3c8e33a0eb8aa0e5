/* Holding a CUDA kernel against the CPU's. These cases run on the host's runtime and on a GPU. */
#pragma once

#include "support/test.h"

enum { MOST_INPUTS = 8 };

/* Computes from tensors that are all on one device, and returns a borrowed or deferred result. */
typedef c10l_tensor *(*device_computation)(c10l_tensor *const *inputs, const void *context);

/* Runs it on the CPU, and on copies with the same strides and offsets on a side stream of the last
 * CUDA device, where no op may fall back. Each element may differ by `tolerance` times the larger
 * of 1 and the CPU's; NaN and the infinities must be the same. An input may be C10L_NONE or a
 * number, and may be written to, since both runs get copies. Returns the device's result, on the
 * CPU. */
#define CHECK_LIKE_CPU(tolerance, compute, context, ...)                                           \
    check_like_cpu(__FILE__, __LINE__, tolerance, compute, context, TENSORS(__VA_ARGS__))

c10l_tensor *check_like_cpu(const char *file, int line, double tolerance,
                            device_computation compute, const void *context,
                            c10l_tensor *const *inputs, int64_t count);

/* The last CUDA device. */
c10l_device cuda_device(void);

/* A variable of the open library that the environment's `setting` names. NULL if that library is
 * the vendor's, and not the host fixture's. */
void *fixture_variable(const char *setting, const char *name);

/* A few units in the last place of a dtype, and 0 for one that is exact. */
double tolerance_of(c10l_dtype dtype);

extern const c10l_dtype float_dtypes[3];
