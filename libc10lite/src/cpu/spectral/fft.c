/* The kernels of Fourier transforms, which take one dimension after another. */
#include "cpu/spectral/fft.h"

#include "cpu/driver/staging.h"
#include "cpu_kernels.h"
#include "ops/spectral/fft.h"

#include <math.h>

enum {
    SIGNAL_DTYPES = 1 << C10L_FLOAT32 | 1 << C10L_FLOAT64,
    SPECTRUM_DTYPES = 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128,
};

static double scale_of(const c10l_tensor *signal, c10l_ints dims, int64_t normalization) {
    double count = 1;
    for (int64_t i = 0; i < dims.count; i++)
        count *= (double)signal->sizes[c10i_fft_dim(dims, i, signal->ndim)];
    if (normalization == C10I_FFT_UNSCALED)
        return 1;
    return 1 / (normalization == C10I_FFT_BY_ROOT ? sqrt(count) : count);
}

static c10l_status run(const c10i_fft_job *job, c10l_dtype spectrum_dtype) {
    return spectrum_dtype == C10L_COMPLEX64 ? c10i_fft_float32(job) : c10i_fft_float64(job);
}

/* Along the first `count` of `dims`. Both tensors are dense with one layout, and may be the same.
 */
static c10l_status transform_complex(c10i_fft_kind kind, const c10l_tensor *from,
                                     const c10l_tensor *to, c10l_ints dims, int64_t count,
                                     double scale) {
    for (int64_t i = count - 1; i >= 0; i--, from = to) {
        const int64_t dim = c10i_fft_dim(dims, i, to->ndim), length = to->sizes[dim];
        const int64_t inner = length > 1 ? to->strides[dim] : 1;
        const c10i_fft_job job = {
            .kind = kind,
            .outer = to->numel / (length * inner),
            .length = length,
            .bins = length,
            .inner = inner,
            .from = from->data,
            .to = to->data,
            .scale = i == 0 ? scale : 1,
        };
        C10I_TRY(run(&job, to->dtype));
    }
    return C10L_OK;
}

/* Along `dim`, which is the innermost of both. */
static c10l_status transform_real(c10i_fft_kind kind, const c10l_tensor *signal,
                                  const c10l_tensor *spectrum, int64_t dim, double scale) {
    const c10i_fft_job job = {
        .kind = kind,
        .outer = signal->numel / signal->sizes[dim],
        .length = signal->sizes[dim],
        .bins = spectrum->sizes[dim],
        .inner = 1,
        .from = kind == C10I_FFT_FROM_REAL ? signal->data : spectrum->data,
        .to = kind == C10I_FFT_FROM_REAL ? spectrum->data : signal->data,
        .scale = scale,
    };
    return run(&job, spectrum->dtype);
}

c10l_status c10i_cpu__fft_c2c(const c10l_plan *plan, const c10l__fft_c2c_args *args) {
    c10l_tensor *output = plan->outputs[0], *input = args->self;
    C10I_TRY(C10I_CHECK_DTYPES(SPECTRUM_DTYPES, input));
    if (args->dim.count == 0)
        return c10i_copy(output, input);
    C10I_TRY(c10i_stage_in_output(&input, output));
    return transform_complex(args->forward ? C10I_FFT_FORWARD : C10I_FFT_INVERSE, input, output,
                             args->dim, args->dim.count,
                             scale_of(output, args->dim, args->normalization));
}

c10l_status c10i_cpu__fft_r2c(const c10l_plan *plan, const c10l__fft_r2c_args *args) {
    const c10l_tensor *spectrum = plan->outputs[0];
    C10I_TRY(C10I_CHECK_DTYPES(SIGNAL_DTYPES, args->self));
    int8_t order[C10L_MAX_DIMS];
    c10i_fft_real_order(args->dim, spectrum->ndim, order);
    C10I_STAGING(staging);
    const c10l_tensor *signal = c10i_stage_in_order(&staging, args->self, order);
    C10I_TRY(staging.status);
    const double scale = scale_of(signal, args->dim, args->normalization);
    C10I_TRY(transform_real(C10I_FFT_FROM_REAL, signal, spectrum, order[0], scale));
    return transform_complex(C10I_FFT_FORWARD, spectrum, spectrum, args->dim, args->dim.count - 1,
                             1);
}

c10l_status c10i_cpu__fft_c2r(const c10l_plan *plan, const c10l__fft_c2r_args *args) {
    const c10l_tensor *signal = plan->outputs[0];
    C10I_TRY(C10I_CHECK_DTYPES(SPECTRUM_DTYPES, args->self));
    int8_t order[C10L_MAX_DIMS];
    c10i_fft_real_order(args->dim, signal->ndim, order);
    C10I_STAGING(staging);
    c10l_tensor *spectrum = c10i_stage_in_order(&staging, args->self, order);
    C10I_TRY(staging.status);
    const double scale = scale_of(signal, args->dim, args->normalization);
    if (args->dim.count == 1)
        return transform_real(C10I_FFT_TO_REAL, signal, spectrum, order[0], scale);

    c10l_tensor *rows = spectrum != args->self
                            ? c10l_retain(spectrum)
                            : c10i_tensor_new_ordered(spectrum->sizes, spectrum->ndim, order,
                                                      spectrum->dtype, C10L_CPU);
    C10I_TRY(c10i_status_of(rows));
    c10l_status status =
        transform_complex(C10I_FFT_INVERSE, spectrum, rows, args->dim, args->dim.count - 1, 1);
    if (status == C10L_OK)
        status = transform_real(C10I_FFT_TO_REAL, signal, rows, order[0], scale);
    c10l_release(rows);
    return status;
}
