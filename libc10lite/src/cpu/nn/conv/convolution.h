/* The forward convolution in a general form, which the transposed one runs too. */
#pragma once

#include "cpu/driver/isa.h"
#include "ops/nn/conv/convolution.h"

/* A convolution whose window may have any number of outputs, and a negative padding. Whatever it
 * reads outside the input is zero. */
typedef struct c10i_correlation {
    c10l_tensor *input;
    c10l_tensor *weight;
    c10l_tensor *bias;
    int64_t groups;
    c10i_window window;
    bool is_phase; /* of a transposed convolution */
} c10i_correlation;

/* Fills `output`. The tensors have one dtype and any layouts, and none is empty. */
#define c10i_correlate C10I_FOR_THIS_ISA(c10i_correlate)
c10l_status c10i_correlate(c10l_tensor *output, const c10i_correlation *of);

/* The same for the transpose, whose window slides over `output`. */
#define c10i_correlate_transposed C10I_FOR_THIS_ISA(c10i_correlate_transposed)
c10l_status c10i_correlate_transposed(c10l_tensor *output, const c10i_correlation *of);

/* c10i_correlate by the methods of channels_last.h, and whether that is the faster way. */
#define c10i_pack_and_correlate C10I_FOR_THIS_ISA(c10i_pack_and_correlate)
#define c10i_repays_packing C10I_FOR_THIS_ISA(c10i_repays_packing)
c10l_status c10i_pack_and_correlate(c10l_tensor *output, const c10i_correlation *plain);
bool c10i_repays_packing(const c10i_correlation *plain);

/* The gradient of a depthwise correlation that repays packing, written to its `weight`. */
#define c10i_depthwise_backward_weight C10I_FOR_THIS_ISA(c10i_depthwise_backward_weight)
c10l_status c10i_depthwise_backward_weight(const c10i_correlation *plain, c10l_tensor *grad_output);

/* Whether each output reads just the input at its own position. */
static inline bool c10i_is_pointwise(const c10i_window *window) {
    for (int i = 0; i < C10I_MAX_AXES; i++) {
        const c10i_axis *axis = &window->along[i];
        if (axis->kernel != 1 || axis->padding != 0 || axis->outputs != axis->size ||
            axis->stride != 1)
            return false;
    }
    return true;
}
