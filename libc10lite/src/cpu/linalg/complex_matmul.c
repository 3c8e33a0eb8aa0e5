/* A complex product as one real product of twice the depth and twice the columns (the 1m method).
 * The parts of the left factor and of the result are taken as they lie. Each row of the right
 * factor is followed by i times itself, which the imaginary parts on the left multiply. */
#include "cpu/linalg/complex_matmul.h"

#include "cpu/driver/staging.h"
#include "tensor/scalar.h"

#include <math.h>

/* A contiguous complex tensor as real matrices, with its first `batch_ndim` dimensions. Owned. */
static c10l_tensor *as_real(const c10l_tensor *tensor, int32_t batch_ndim, int64_t rows,
                            int64_t columns) {
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < batch_ndim; d++)
        sizes[d] = tensor->sizes[d];
    sizes[batch_ndim] = rows;
    sizes[batch_ndim + 1] = 2 * columns;
    c10i_layout layout;
    c10i_row_major_layout(sizes, batch_ndim + 2, &layout);
    layout.offset = 2 * tensor->offset;
    return c10i_tensor_over(tensor, &layout, c10i_real_dtype(tensor->dtype));
}

/* `pairs` has two rows for each of `rows`, which has the same dtype. */
static void interleave_rotated(const c10l_tensor *pairs, const c10l_tensor *rows, int64_t columns) {
    const int64_t size = c10i_item_size(rows->dtype) / 2;
    const int64_t row_bytes = 2 * columns * size;
    for (int64_t row = 0; row < rows->numel / columns; row++) {
        const char *from = rows->data + row * row_bytes;
        char *to = (char *)memcpy(pairs->data + 2 * row * row_bytes, from, row_bytes) + row_bytes;
        for (int64_t k = 0; k < 2 * columns && size == sizeof(float); k += 2) {
            ((float *)to)[k] = -((const float *)from)[k + 1];
            ((float *)to)[k + 1] = ((const float *)from)[k];
        }
        for (int64_t k = 0; k < 2 * columns && size == sizeof(double); k += 2) {
            ((double *)to)[k] = -((const double *)from)[k + 1];
            ((double *)to)[k + 1] = ((const double *)from)[k];
        }
    }
}

c10l_status c10i_complex_matmul(const c10l_plan *plan, c10l_tensor *a, c10l_tensor *b) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_COMPLEX & ~(1 << C10L_COMPLEX32), a, b));
    const int64_t rows = a->ndim > 1 ? a->sizes[a->ndim - 2] : 1;
    const int64_t depth = a->sizes[a->ndim - 1];
    const int64_t columns = b->ndim > 1 ? b->sizes[b->ndim - 1] : 1;
    const int32_t a_batch = (int32_t)c10i_max(a->ndim - 2, 0);
    const int32_t b_batch = (int32_t)c10i_max(b->ndim - 2, 0);
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < b_batch; d++)
        sizes[d] = b->sizes[d];
    sizes[b_batch] = 2 * depth;
    sizes[b_batch + 1] = 2 * columns;

    C10I_STAGING(staging);
    const c10l_tensor *left = c10i_stage_contiguous(&staging, a);
    const c10l_tensor *right = c10i_stage_contiguous(&staging, b);
    c10l_plan real = {
        .device = plan->device, .dtype = c10i_real_dtype(a->dtype), .output_count = 1};
    c10l_matmul_args args = {.other = c10i_stage_scratch(&staging, sizes, b_batch + 2, real.dtype)};
    C10I_TRY(staging.status);
    interleave_rotated(args.other, right, columns);
    args.self = as_real(left, a_batch, rows, depth);
    real.outputs[0] = as_real(plan->outputs[0], (int32_t)c10i_max(a_batch, b_batch), rows, columns);
    const c10l_status status =
        args.self && real.outputs[0] ? c10i_cpu_matmul(&real, &args) : c10i_pending_failure();
    c10l_release(args.self);
    c10l_release(real.outputs[0]);
    return status;
}

/* Adds `factor` times the element, unless that factor is 0. */
static void add_term(c10l_scalar *sum, const c10l_scalar *factor, const void *element,
                     c10l_dtype dtype) {
    double parts[2];
    c10i_scalar_store(parts, C10L_COMPLEX128, factor);
    if (parts[0] == 0 && parts[1] == 0)
        return;
    const c10l_scalar term = c10i_scalar_load(element, dtype);
    /* Fused by hand, since GCC would fuse a complex product for some instruction sets alone. */
    sum->real += fma(parts[0], term.real, -parts[1] * term.imag);
    sum->imag += fma(parts[0], term.imag, parts[1] * term.real);
}

c10l_status c10i_complex_addmm(const c10l_plan *plan, const c10l_addmm_args *args) {
    const c10l_tensor *output = plan->outputs[0];
    C10I_STAGING(staging);
    c10l_tensor *bias = c10i_stage_scratch(&staging, output->sizes, 2, output->dtype);
    C10I_TRY(staging.status);
    C10I_TRY(c10i_copy(bias, args->self));
    C10I_TRY(c10i_complex_matmul(plan, args->mat1, args->mat2));
    for (int64_t i = 0; i < output->numel; i++) {
        c10l_scalar sum = {.kind = C10L_SCALAR_COMPLEX};
        add_term(&sum, &args->alpha, c10i_element_at(output, i), output->dtype);
        add_term(&sum, &args->beta, c10i_element_at(bias, i), output->dtype);
        c10i_scalar_store(c10i_element_at(output, i), output->dtype, &sum);
    }
    return C10L_OK;
}
