/* Inputs for the kernels, and checks that several of their tests share. Every tensor is deferred.
 */
#pragma once

#include "gpu/check.h"

static const c10l_dtype dtype_of_each_size[] = {C10L_INT8, C10L_BFLOAT16, C10L_FLOAT32, C10L_INT64,
                                                C10L_COMPLEX128};

typedef enum sample_layout {
    DENSE,
    MISALIGNED,
    GAPPED,
    REVERSED,
    BROADCAST,
    LAYOUTS
} sample_layout;

/* For at most 12 dimensions. REVERSED has the first one innermost. */
static inline c10l_tensor *laid_out(sample_layout layout, c10l_dtype dtype, const int64_t *sizes,
                                    int64_t ndim) {
    int64_t strides[12];
    int64_t span = layout == GAPPED ? 2 : 1;
    for (int64_t i = 0; i < ndim; i++) {
        const int64_t d = layout == REVERSED ? i : ndim - 1 - i;
        strides[d] = layout == BROADCAST && d == 0 ? 0 : span;
        span = span * sizes[d] + (layout == GAPPED);
    }
    const int64_t offset = layout == MISALIGNED;
    c10l_tensor *flat = random_tensor(dtype, INTS(span + offset));
    if (dtype == C10L_COMPLEX128) /* with imaginary parts */
        flat = MADE(c10l_view_as_complex(random_tensor(C10L_FLOAT64, INTS(span + offset, 2))));
    return MADE(c10l_as_strided(flat, sizes, ndim, strides, ndim, &offset));
}

/* A copy whose second dimension is innermost, for at least three dimensions. */
static inline c10l_tensor *with_channels_last(c10l_tensor *tensor) {
    c10l_tensor *moved = MADE(c10l_contiguous(MADE(c10l_movedim(tensor, INTS(1), INTS(-1)))));
    return MADE(c10l_movedim(moved, INTS(-1), INTS(1)));
}

/* From `low` up to, but short of, `high`. */
static inline c10l_tensor *indices_between(int64_t low, int64_t high, c10l_dtype dtype,
                                           const int64_t *sizes, int64_t ndim) {
    c10l_tensor *indices = counting(C10L_INT64, sizes, ndim);
    int64_t *values = c10l_data(indices);
    for (int64_t i = 0; i < c10l_numel(indices); i++)
        values[i] = low + (int64_t)random_below((uint64_t)(high - low));
    return MADE(c10l_to(indices, dtype));
}

/* The gradient of `leaf`, given that of `result`. */
static inline c10l_tensor *gradient_from(c10l_tensor *result, c10l_tensor *grad,
                                         c10l_tensor *leaf) {
    CHECK_OK(c10l_backward_with(&result, &grad, 1, NULL, 0, 0));
    return MADE(c10l_grad(leaf));
}

typedef struct gradient_request {
    device_computation compute;
    const void *context;
    int64_t count; /* of the inputs, after which comes the result's gradient */
    int64_t wanted;
} gradient_request;

static inline c10l_tensor *requested_gradient(c10l_tensor *const *x, const void *context) {
    const gradient_request *asked = context;
    CHECK_OK(c10l_set_requires_grad(x[asked->wanted], true));
    return gradient_from(asked->compute(x, asked->context), x[asked->count], x[asked->wanted]);
}

/* Holds a computation against the CPU, and then the gradient of each input that is present. The
 * result's gradient has the result's layout, and values from -1 to 1 that every dtype holds. */
static inline void check_with_gradients(double tolerance, device_computation compute,
                                        const void *context, c10l_tensor *const *inputs,
                                        int64_t count) {
    CHECK(count < MOST_INPUTS);
    check_like_cpu(__FILE__, __LINE__, tolerance, compute, context, inputs, count);
    c10l_tensor *x[MOST_INPUTS];
    for (int64_t i = 0; i < count; i++)
        x[i] = inputs[i];
    x[count] = MADE(c10l_detach(compute(inputs, context)));
    CHECK_OK(c10l_copy_(
        x[count], indices_between(-1, 2, C10L_FLOAT32, c10l_sizes(x[count]), c10l_dim(x[count]))));
    for (gradient_request asked = {compute, context, count, 0}; asked.wanted < count;
         asked.wanted++) {
        if (inputs[asked.wanted] != C10L_NONE)
            check_like_cpu(__FILE__, __LINE__, tolerance, requested_gradient, &asked, x, count + 1);
    }
}

/* `compute` takes a table of 5 by 4, and 3 indices of which the middle one is `bad`. The call
 * succeeds, the next wait raises `message`, and the one after that is clean. Returns the result, on
 * the CPU. */
static inline c10l_tensor *after_bad_input(c10l_status kind, device_computation compute,
                                           const void *context, double bad, const char *message) {
    const c10l_device device = cuda_device();
    c10l_tensor *inputs[] = {counting(C10L_FLOAT32, INTS(5, 4)),
                             vector_of(C10L_INT64, REALS(1, bad, 4))};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = MADE(c10l_to_device(inputs[i], C10L_DTYPE_AUTO, device, false));
    c10l_tensor *result = compute(inputs, context);
    CHECK_ERROR(c10l_stream_synchronize(c10l_current_stream(device)), kind, message);
    CHECK_OK(c10l_stream_synchronize(c10l_current_stream(device)));
    CHECK_LIKE_CPU(0, compute, context, counting(C10L_FLOAT32, INTS(5, 4)),
                   vector_of(C10L_INT64, REALS(1, 0, 4)));
    return MADE(c10l_to_device(result, C10L_DTYPE_AUTO, C10L_CPU, false));
}

static inline c10l_tensor *after_bad_index(device_computation compute, const void *context,
                                           double bad, const char *message) {
    return after_bad_input(C10L_ERROR_INDEX, compute, context, bad, message);
}
