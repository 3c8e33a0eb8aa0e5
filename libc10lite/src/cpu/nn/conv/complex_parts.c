/* (a + bi)(c + di) = (ac - bd) + (ad + bc)i, where each product is a whole convolution. */
#include "cpu/nn/conv/complex_parts.h"

#include "cpu/driver/staging.h"

enum { REAL, IMAGINARY };

/* A deferred view of the real or the imaginary parts. C10L_NONE passes. */
static c10l_tensor *part_of(c10l_tensor *tensor, int part) {
    if (tensor == C10L_NONE)
        return tensor;
    c10i_layout layout;
    c10i_layout_of(tensor, &layout);
    layout.offset = 2 * layout.offset + part;
    for (int32_t d = 0; d < layout.ndim; d++)
        layout.strides[d] = layout.sizes[d] > 1 ? 2 * layout.strides[d] : 0;
    return c10l_defer(c10i_tensor_over(tensor, &layout, c10i_real_dtype(tensor->dtype)));
}

/* Both are contiguous. */
static void add_signed(const c10l_tensor *sums, const c10l_tensor *terms, float sign) {
    for (int64_t i = 0; i < sums->numel; i++) {
        if (sums->dtype == C10L_FLOAT32)
            ((float *)sums->data)[i] += sign * ((const float *)terms->data)[i];
        else
            ((double *)sums->data)[i] += sign * ((const double *)terms->data)[i];
    }
}

c10l_status c10i_multiply_by_parts(const c10l_plan *plan, const c10i_factors *factors,
                                   c10i_real_product *multiply, const void *context) {
    c10l_tensor *output = plan->outputs[0];
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128, output));
    C10L_SCOPED(c10l_scope_begin());
    C10I_STAGING(staging);
    c10l_plan real = {
        .device = plan->device, .dtype = c10i_real_dtype(output->dtype), .output_count = 1};
    c10l_tensor *products[2]; /* by the part of the first factor */
    for (int first = REAL; first <= IMAGINARY; first++)
        products[first] = c10i_stage_scratch(&staging, output->sizes, output->ndim, real.dtype);
    C10I_TRY(staging.status);
    for (int part = REAL; part <= IMAGINARY; part++) {
        for (int first = REAL; first <= IMAGINARY; first++) {
            const c10i_factors parts = {part_of(factors->first, first),
                                        part_of(factors->second, part ^ first),
                                        first == REAL ? part_of(factors->bias, part) : C10L_NONE};
            if (!parts.first || !parts.second || !parts.bias)
                return c10i_pending_failure();
            real.outputs[0] = products[first];
            C10I_TRY(multiply(&real, &parts, context));
        }
        add_signed(products[REAL], products[IMAGINARY], part == REAL ? -1 : 1);
        c10l_tensor *target = part_of(output, part);
        C10I_TRY(target ? c10i_copy(target, products[REAL]) : c10i_pending_failure());
    }
    return C10L_OK;
}
