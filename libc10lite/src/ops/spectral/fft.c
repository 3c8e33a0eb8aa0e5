/* The shape functions of Fourier transforms. */
#include "ops/spectral/fft.h"

#include "bodies.h"
#include "ops/pointwise/elementwise.h"

void c10i_fft_real_order(c10l_ints dims, int64_t ndim, int8_t *order) {
    order[0] = (int8_t)c10i_fft_dim(dims, dims.count - 1, ndim);
    for (int64_t dim = ndim - 1, count = 1; dim >= 0; dim--) {
        if (dim != order[0])
            order[count++] = (int8_t)dim;
    }
}

c10l_status c10i_check_fft_dims(c10l_ints dims, int64_t ndim) {
    uint64_t seen = 0;
    for (int64_t i = 0; i < dims.count; i++) {
        int64_t dim = dims.items[i];
        if (ndim == 0)
            return c10l_fail(C10L_ERROR_INDEX,
                             "dimension %" PRId64 " was given, but the tensor has none", dim);
        C10I_TRY(c10i_wrap_dim(&dim, ndim));
        if (seen >> dim & 1)
            return c10l_fail(C10L_ERROR_RUNTIME, "dimension %" PRId64 " is repeated in %s", dim,
                             c10i_format_ints(dims.items, dims.count).chars);
        seen |= (uint64_t)1 << dim;
    }
    return C10L_OK;
}

static c10l_status check_transform(const c10l_tensor *self, c10l_ints dims, int64_t normalization,
                                   uint32_t dtypes) {
    C10I_TRY(c10i_require_dtype(self->dtype, dtypes));
    C10I_TRY(c10i_check_fft_dims(dims, self->ndim));
    if (normalization < C10I_FFT_UNSCALED || normalization > C10I_FFT_BY_COUNT)
        return c10l_fail(C10L_ERROR_RUNTIME, "normalization must be 0, 1 or 2, but got %" PRId64,
                         normalization);
    for (int64_t i = 0; i < dims.count; i++) {
        if (self->sizes[c10i_fft_dim(dims, i, self->ndim)] == 0)
            return c10l_fail(C10L_ERROR_RUNTIME, "dimension %" PRId64 " of shape %s is empty",
                             dims.items[i], c10i_format_ints(self->sizes, self->ndim).chars);
    }
    return C10L_OK;
}

enum {
    SIGNAL_DTYPES = 1 << C10L_FLOAT32 | 1 << C10L_FLOAT64,
    SPECTRUM_DTYPES = 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128,
};

/* Gives the size of the last of `dims`, of which there must be one. */
static c10l_status check_real_transform(const c10l_tensor *self, c10l_ints dims,
                                        int64_t normalization, uint32_t dtypes, int64_t *size) {
    C10I_TRY(check_transform(self, dims, normalization, dtypes));
    if (dims.count == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "a real transform needs a dimension, but got none");
    *size = self->sizes[c10i_fft_dim(dims, dims.count - 1, self->ndim)];
    return C10L_OK;
}

static c10l_status declare_resized(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                   int64_t size, c10l_dtype dtype) {
    int8_t order[C10L_MAX_DIMS];
    int64_t sizes[C10L_MAX_DIMS];
    c10i_fft_real_order(dims, self->ndim, order);
    memcpy(sizes, self->sizes, (size_t)self->ndim * sizeof *sizes);
    sizes[order[0]] = size;
    return c10i_declare_ordered_output(planner, sizes, self->ndim, order, dtype);
}

c10l_status c10i__fft_c2c_shape(c10i_planner *planner, c10l__fft_c2c_args *args) {
    const c10l_tensor *self = args->self;
    C10I_TRY(check_transform(self, args->dim, args->normalization, SPECTRUM_DTYPES));
    return c10i_declare_output(planner, self->sizes, self->ndim, self->dtype);
}

c10l_status c10i__fft_r2c_shape(c10i_planner *planner, c10l__fft_r2c_args *args) {
    const c10l_tensor *self = args->self;
    int64_t length = 0;
    C10I_TRY(check_real_transform(self, args->dim, args->normalization, SIGNAL_DTYPES, &length));
    return declare_resized(planner, self, args->dim, args->onesided ? length / 2 + 1 : length,
                           c10i_complex_dtype(self->dtype));
}

c10l_status c10i__fft_c2r_shape(c10i_planner *planner, c10l__fft_c2r_args *args) {
    const c10l_tensor *self = args->self;
    const int64_t length = args->last_dim_size;
    int64_t bins = 0;
    C10I_TRY(check_real_transform(self, args->dim, args->normalization, SPECTRUM_DTYPES, &bins));
    if (length < 1 || length / 2 >= bins)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%" PRId64 " bins do not give a signal of length %" PRId64, bins, length);
    return declare_resized(planner, self, args->dim, length, c10i_real_dtype(self->dtype));
}
