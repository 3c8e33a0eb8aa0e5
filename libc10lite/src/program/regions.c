/* Runs the steps that have blocks of their own: branches, loops and regions of a guard. */
#include "dispatch/value.h"
#include "program/run.h"

#include <c10lite/autocast.h>
#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>

static c10l_status truth_of(const c10l_value *value, bool *truth) {
    if (value->tag == C10L_TAG_TENSOR)
        return c10l_is_nonzero(value->tensor, truth);
    if (!c10i_is_number_tag(value->tag))
        return c10l_fail(C10L_ERROR_TYPE, "the condition is %s", c10i_tag_name(value->tag));
    *truth = c10i_is_true(value);
    return C10L_OK;
}

/* A loop keeps its carried values in its own result slots. */
static void pass_inputs(c10i_frame *frame, const c10i_step *step, const c10i_graph_block *block) {
    for (int32_t i = 0; i < block->input_count; i++) {
        frame->slots[block->inputs[i]] = i < step->carried_count
                                             ? frame->slots[step->results[i]]
                                             : c10i_value_of(frame, &step->operands[1 + i]);
    }
}

static c10l_value take_output(c10i_frame *frame, const c10i_graph_block *block, int32_t index) {
    c10l_value *slot = &frame->slots[c10i_last_step(block)->results[index]];
    const c10l_value value = *slot;
    *slot = (c10l_value){0};
    return value;
}

static void take_results(c10i_frame *frame, const c10i_step *step, const c10i_graph_block *block,
                         int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        c10l_value_clear(&frame->slots[step->results[i]]);
        frame->slots[step->results[i]] = take_output(frame, block, i);
    }
}

static c10l_status run_once(c10i_frame *frame, const c10i_step *step,
                            const c10i_graph_block *block) {
    pass_inputs(frame, step, block);
    C10I_TRY(c10i_run_block(frame, block));
    take_results(frame, step, block, step->result_count);
    return C10L_OK;
}

static c10l_status run_while(c10i_frame *frame, const c10i_step *step) {
    for (;;) {
        pass_inputs(frame, step, step->blocks[0]);
        C10I_TRY(c10i_run_block(frame, step->blocks[0]));
        c10l_value condition = take_output(frame, step->blocks[0], 0);
        bool goes_on = false;
        const c10l_status status = truth_of(&condition, &goes_on);
        c10l_value_clear(&condition);
        if (!goes_on)
            return status;
        C10I_TRY(run_once(frame, step, step->blocks[1]));
    }
}

/* Runs the body on one row of each scanned operand. `rows` gets its other outputs, `length` apart.
 */
static c10l_status scan_row(c10i_frame *frame, const c10i_step *step, int64_t row, int64_t length,
                            c10l_tensor **rows) {
    const c10i_graph_block *body = step->blocks[0];
    const int32_t *scanned = body->inputs + step->carried_count;
    pass_inputs(frame, step, body);
    c10l_status status = C10L_OK;
    int32_t selected = 0;
    for (; selected < step->operands[0].value.integer && status == C10L_OK; selected++) {
        c10l_value *slot = &frame->slots[scanned[selected]];
        *slot = c10i_tensor_value(
            c10l_select(slot->tag == C10L_TAG_TENSOR ? slot->tensor : NULL, 0, row));
        status = c10i_status_of(slot->tensor);
    }
    status = status == C10L_OK ? c10i_run_block(frame, body) : status;
    while (selected-- > 0)
        c10l_value_clear(&frame->slots[scanned[selected]]);
    C10I_TRY(status);
    take_results(frame, step, body, step->carried_count);
    for (int32_t i = step->carried_count; i < step->result_count; i++, rows += length) {
        c10l_value output = take_output(frame, body, i);
        rows[row] = output.tag == C10L_TAG_TENSOR ? c10l_retain(output.tensor) : NULL;
        c10l_value_clear(&output);
    }
    return C10L_OK;
}

static c10l_status run_scan(c10i_frame *frame, const c10i_step *step) {
    const bool has_rows = step->operands[0].value.integer > 0;
    const c10l_value first =
        has_rows ? c10i_value_of(frame, &step->operands[1 + step->carried_count]) : (c10l_value){0};
    const int64_t length = first.tag == C10L_TAG_TENSOR ? c10l_size(first.tensor, 0) : 0;
    const int32_t stacked_count = step->result_count - step->carried_count;
    if (length <= 0 || length > INT32_MAX)
        return c10l_fail(C10L_ERROR_VALUE, "a scan or a map needs a tensor with 1 to %d rows",
                         INT32_MAX);
    c10l_tensor_list *rows = c10i_tensor_list_new(length * stacked_count);
    if (!rows)
        return c10i_pending_failure();
    c10l_status status = C10L_OK;
    for (int64_t row = 0; row < length && status == C10L_OK; row++)
        status = scan_row(frame, step, row, length, rows->items);
    for (int32_t i = 0; i < stacked_count && status == C10L_OK; i++) {
        c10l_tensor *stacked = c10l_stack(rows->items + i * length, length, 0);
        frame->slots[step->results[step->carried_count + i]] = c10i_tensor_value(stacked);
        status = c10i_status_of(stacked);
    }
    c10l_release(rows);
    return status;
}

c10l_status c10i_run_region(c10i_frame *frame, const c10i_step *step) {
    for (int32_t i = 0; i < step->carried_count; i++) {
        const c10l_value first = c10i_value_of(frame, &step->operands[1 + i]);
        C10I_TRY(c10l_value_copy(&frame->slots[step->results[i]], &first));
    }
    if (step->kind == C10I_STEP_WHILE)
        return run_while(frame, step);
    if (step->kind == C10I_STEP_SCAN)
        return run_scan(frame, step);
    const c10l_value setting = c10i_value_of(frame, step->operands);
    bool truth = false;
    C10I_TRY(truth_of(&setting, &truth));
    if (step->kind == C10I_STEP_COND)
        return run_once(frame, step, step->blocks[!truth]);
    const c10l_guard guard = step->kind == C10I_STEP_GRAD_MODE
                                 ? c10l_grad_mode_begin(truth)
                                 : c10l_autocast_begin(step->device_type, truth, step->half_type);
    if (!guard)
        return c10i_pending_failure();
    const c10l_status status = run_once(frame, step, step->blocks[0]);
    c10l_guard_end(guard);
    return status;
}
