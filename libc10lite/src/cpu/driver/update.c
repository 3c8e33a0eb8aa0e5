/* The driver behind update.h. All operands are walked in the memory order of the first output. */
#include "cpu/driver/update.h"

#include "cpu/driver/staging.h"
#include "tensor/iter.h"

#include <c10lite/parallel.h>

enum {
    MAX_OPERANDS = C10L_MAX_OUTPUTS + 1,
    GRAIN = 65536, /* additions that are worth a thread */
};

typedef struct update {
    c10i_update_loop loop;
    const void *constants;
    int64_t run_length; /* the most elements that the loop takes at once */
    int32_t output_count;

    /* The outputs and then the input: more than one iterator holds, so each has its own. */
    c10i_staged_operand operands[MAX_OPERANDS];
} update;

static c10l_status run_range(void *context, int64_t begin, int64_t end) {
    const update *job = context;
    c10i_stage_buffer buffers[MAX_OPERANDS];
    for (int64_t at = begin, count; at < end; at += count) {
        count = c10i_min(job->run_length, end - at);
        void *runs[MAX_OPERANDS] = {0};
        for (int32_t k = 0; k <= job->output_count; k++)
            runs[k] = c10i_read_operand(&job->operands[k], at, count, &buffers[k]);
        job->loop(runs, runs[job->output_count], job->constants,
                  count * job->operands[0].values_per_element);
        for (int32_t k = 0; k < job->output_count; k++)
            c10i_write_operand(&job->operands[k], at, count, &buffers[k]);
    }
    return C10L_OK;
}

/* `order` lists the dimensions, innermost first. */
static void start_in_order(c10l_iter *operand, const c10l_tensor *tensor, const int8_t *order) {
    int64_t sizes[C10L_MAX_DIMS];
    int64_t strides[C10L_MAX_DIMS];
    for (int32_t i = 0; i < tensor->ndim; i++) {
        sizes[tensor->ndim - 1 - i] = tensor->sizes[order[i]];
        strides[tensor->ndim - 1 - i] = tensor->strides[order[i]];
    }
    c10i_iter_start(operand, sizes, tensor->ndim);
    c10i_iter_add_strided(operand, tensor->data, tensor->dtype, strides, tensor->ndim);
    c10i_iter_merge(operand);
}

c10l_status c10i_run_update(const c10l_plan *plan, const c10l_tensor *input,
                            const c10i_update_job *job) {
    C10I_TRY(c10i_check_among(input->dtype, C10I_CPU_FLOATS | C10I_CPU_COMPLEX));
    const c10l_dtype loop_dtype = c10i_loop_dtype(input->dtype);
    update whole; /* not zeroed, since its iterators are large */
    whole.loop = loop_dtype == C10L_FLOAT64 ? job->f64 : job->f32;
    whole.constants = job->constants;
    whole.output_count = plan->output_count;

    int8_t order[C10L_MAX_DIMS];
    c10i_iter_start(&whole.operands[0].iter, input->sizes, input->ndim);
    c10i_iter_add(&whole.operands[0].iter, plan->outputs[0]);
    c10i_iter_order(&whole.operands[0].iter, order);
    bool all_direct = true;
    for (int32_t k = 0; k <= plan->output_count; k++) {
        const c10l_tensor *tensor = k < plan->output_count ? plan->outputs[k] : input;
        C10I_ASSERT(c10i_loop_dtype(tensor->dtype) == loop_dtype && tensor->numel == input->numel);
        start_in_order(&whole.operands[k].iter, tensor, order);
        c10i_describe_operand(&whole.operands[k], loop_dtype);
        all_direct &= c10i_is_direct(&whole.operands[k]);
    }
    const int64_t element_bytes = c10i_item_size(loop_dtype) * whole.operands[0].values_per_element;
    whole.run_length = all_direct ? input->numel : C10I_STAGE_BYTES / element_bytes;
    return c10l_parallel_for(0, input->numel, GRAIN / job->cost, run_range, &whole);
}
