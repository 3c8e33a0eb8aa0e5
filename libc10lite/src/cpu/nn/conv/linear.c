/* Hands the products of linear.h to the kernel of addmm. */
#include "cpu/nn/conv/linear.h"

#include "cpu/driver/staging.h"
#include "cpu_kernels.h"

bool c10i_is_linear_layer(const c10i_window *window, int64_t groups, c10l_dtype dtype) {
    for (int i = 0; i < C10I_MAX_AXES; i++) {
        const c10i_axis *axis = &window->along[i];
        if (axis->outputs != 1 || axis->padding != 0 || axis->kernel != axis->size ||
            axis->dilation != 1)
            return false;
    }
    return window->axes <= 2 && groups == 1 && dtype == C10L_FLOAT32;
}

static c10l_tensor *view_of(c10i_flattened dense) {
    const int64_t rows = dense.tensor->numel / dense.columns;
    c10i_layout layout = {2, dense.tensor->offset};
    layout.sizes[dense.transposed] = rows;
    layout.strides[dense.transposed] = layout.sizes[!dense.transposed] = dense.columns;
    layout.strides[!dense.transposed] = 1;
    return c10i_tensor_view(dense.tensor, &layout);
}

c10l_status c10i_multiply_flattened(c10l_tensor *output, c10i_flattened a, c10i_flattened b,
                                    c10l_tensor *bias) {
    C10I_STAGING(staging);
    a.tensor = c10i_stage_contiguous(&staging, a.tensor);
    b.tensor = c10i_stage_contiguous(&staging, b.tensor);
    output = c10i_stage_output(&staging, output, C10L_FLOAT32);
    if (!a.tensor || !b.tensor || !output)
        return staging.status;
    c10l_tensor *left = view_of(a);
    c10l_tensor *right = left ? view_of(b) : NULL;
    c10l_tensor *result = right ? view_of((c10i_flattened){output, right->sizes[1]}) : NULL;
    c10l_status status = c10i_status_of(result);
    if (result) {
        const bool has_bias = bias != C10L_NONE;
        const c10l_plan plan = {.dtype = C10L_FLOAT32, .output_count = 1, .outputs = {result}};
        const c10l_addmm_args args = {has_bias ? bias : result, left, right, *C10L_INT(has_bias),
                                      *C10L_INT(1)};
        status = c10i_cpu_addmm(&plan, &args);
    }
    c10l_release(result);
    c10l_release(right);
    c10l_release(left);
    return status == C10L_OK ? c10i_write_back(&staging) : status;
}
