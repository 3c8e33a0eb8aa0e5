/* The reader of exported programs, and the runs of those that it accepts. */
#include "dispatch/value.h"
#include "harness.h"
#include "program/run.h"
#include "support/zip_writer.h"

#include <stdlib.h>

enum { MAX_BLOCKS = 64, MAX_INPUTS = 16, USUAL_SIZE = 4 };

static bool is_running;
static int blocks_left;

/* The linker sends these calls here (--wrap), since a sound program may run for ever. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker chooses these names */
typedef c10l_status block_runner(c10i_frame *frame, const c10i_graph_block *block);
typedef c10l_status op_caller(const c10l_op *op, const c10l_value *args, int32_t count,
                              c10l_value *results);
block_runner __real_c10i_run_block, __wrap_c10i_run_block;
op_caller __real_c10l_op_call, __wrap_c10l_op_call;

c10l_status __wrap_c10i_run_block(c10i_frame *frame, const c10i_graph_block *block) {
    if (blocks_left-- <= 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "too long a run");
    return __real_c10i_run_block(frame, block);
}

c10l_status __wrap_c10l_op_call(const c10l_op *op, const c10l_value *args, int32_t count,
                                c10l_value *results) {
    for (int32_t i = 0; is_running && i < count; i++) {
        int32_t tensor_count;
        c10l_tensor *const *tensors = c10i_value_tensors(&args[i], &tensor_count);
        for (int32_t j = 0; j < tensor_count; j++) {
            if (c10i_is_object(tensors[j]) && c10l_numel(tensors[j]) > MAX_ELEMENTS)
                return c10l_fail(C10L_ERROR_RUNTIME, "too large an operand");
        }
    }
    return __real_c10l_op_call(op, args, count, results);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

/* The input is a line with the graph, then the config of the weights. Its length decides whether
 * they are aligned. */
static c10l_program *load(const char *input, size_t size) {
    static const char zeros[48], no_weights[] = "{\"config\":{}}";
    const size_t graph_size = strcspn(input, "\n");
    const bool has_config = graph_size + 1 < size;
    const zip_part parts[] = {
        {"a/models/model.json", input, graph_size},
        {"a/data/weights/model_weights_config.json",
         has_config ? input + graph_size + 1 : no_weights,
         has_config ? size - graph_size - 1 : strlen(no_weights)},
        {"a/data/constants/model_constants_config.json", no_weights, strlen(no_weights)},
        {"a/data/weights/weight_0", zeros, sizeof zeros},
        {"a/data/weights/weight_1", zeros, sizeof zeros},
    };
    const zip_style style = {.misalignment = (int)(size % 2)};
    char *archive = malloc(write_zip(NULL, parts, C10I_COUNT_OF(parts), style));
    expect(archive, "memory for an archive");
    const size_t bytes = write_zip(archive, parts, C10I_COUNT_OF(parts), style);
    const c10l_program_options options = {sizeof options, .trainable = true};
    return c10l_program_from_blob(archive, (int64_t)bytes, false,
                                  c10l_defer(c10l_capsule_new(archive, free)), &options);
}

/* NULL, with no error, if the port has no small value. */
static c10l_tensor *make_input(const c10l_port *port) {
    int64_t sizes[C10L_MAX_DIMS];
    expect(port && port->name && port->ndim <= C10L_MAX_DIMS, "a port");
    for (int64_t d = 0; d < port->ndim; d++)
        sizes[d] = c10i_min(c10i_max(USUAL_SIZE, port->sizes[d].min), port->sizes[d].max);
    c10l_tensor *tensor = c10l_defer(c10l_ones_with(sizes, port->ndim, port->dtype, C10L_CPU));
    return check_outcome(tensor != NULL) ? tensor : NULL;
}

static bool run_once(const c10l_program *program, c10l_session *session) {
    const int64_t count = c10i_min(c10l_program_input_count(program), MAX_INPUTS);
    c10l_tensor *inputs[MAX_INPUTS];
    for (int64_t i = 0; i < count; i++)
        inputs[i] = make_input(c10l_program_input(program, i));
    blocks_left = MAX_BLOCKS;
    is_running = true;
    const c10l_tensor_list *outputs = c10l_defer(c10l_session_run(session, inputs, count));
    is_running = false;
    if (!check_outcome(outputs != NULL))
        return false;
    expect(c10l_tensor_list_size(outputs) == c10l_program_output_count(program),
           "a tensor for each output");
    for (int64_t i = 0; i < c10l_tensor_list_size(outputs); i++)
        expect(c10l_numel(c10l_tensor_list_items(outputs)[i]) >= 0, "a tensor for each output");
    return true;
}

static bool run(const char *input, size_t size) {
    c10l_program *program = c10l_defer(load(input, size));
    if (!check_outcome(program != NULL))
        return false;
    expect(c10l_defer(c10l_program_describe(program)), "a description");
    for (int64_t i = 0; i < c10l_program_weight_count(program); i++) {
        const char *name = c10l_program_weight_info(program, i)->name;
        check_readable(c10l_defer(c10l_program_weight(program, name)));
    }
    c10l_session *session = c10l_defer(c10l_session_new(program));
    if (!check_outcome(session != NULL) || !run_once(program, session))
        return false;
    C10L_SCOPED(c10l_no_grad_begin()); /* which takes the optimized steps */
    return run_once(program, session) && check_outcome(c10l_session_reset(session) == C10L_OK);
}

const target program_target = {.name = "program", .run = run};
