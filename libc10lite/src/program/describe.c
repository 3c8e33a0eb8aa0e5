/* A program as text for people: its ports, its weights and its ops. */
#include "program/program.h"
#include "tensor/dtype.h"

#include <inttypes.h>

static void append_range(c10i_builder *text, const c10l_port_size *size) {
    if (size->min == size->max || (size->min <= 0 && size->max == INT64_MAX))
        return;
    c10i_append(text, ", ");
    if (size->min > 0)
        c10i_append(text, "%" PRId64 " <= ", size->min);
    c10i_append(text, "%s", size->text);
    if (size->max < INT64_MAX)
        c10i_append(text, " <= %" PRId64, size->max);
}

static void append_port(c10i_builder *text, const c10l_port *port, bool with_ranges) {
    c10i_append(text, "  %s: %s [", port->name, c10l_dtype_name(port->dtype));
    for (int64_t d = 0; d < port->ndim; d++)
        c10i_append(text, "%s%s", d ? ", " : "", port->sizes[d].text);
    c10i_append(text, "]");
    for (int64_t d = 0; with_ranges && d < port->ndim; d++)
        append_range(text, &port->sizes[d]);
    c10i_append(text, "%s\n", port->is_written ? ", written to" : "");
}

static void append_weights(c10i_builder *text, const c10l_program *program) {
    enum { PARAMETERS, OTHERS, STATE, GROUP_COUNT };
    static const char *const titles[] = {"parameters", "buffers and constants",
                                         "state of a session"};
    int32_t counts[GROUP_COUNT] = {0};
    double bytes[GROUP_COUNT] = {0};
    for (int32_t i = 0; i < program->graph->weight_count; i++) {
        const c10i_weight *weight = &program->graph->weights[i];
        const c10l_tensor *tensor = program->weights[i];
        const int group = weight->info.is_state                        ? STATE
                          : weight->info.kind == C10L_WEIGHT_PARAMETER ? PARAMETERS
                                                                       : OTHERS;
        if (weight->tied_to != i)
            continue;
        counts[group]++;
        bytes[group] += (double)(c10l_numel(tensor) * c10l_dtype_size(c10l_tensor_dtype(tensor)));
    }
    c10i_append(text, "weights\n");
    for (int group = 0; group < GROUP_COUNT; group++)
        c10i_append(text, "  %s: %d, %.1f MB\n", titles[group], counts[group], bytes[group] / 1e6);
}

static const char *name_of_step(const c10i_step *step) {
    static const char *const regions[] = {"cond", "grad_mode", "autocast", "while_loop", "scan"};
    if (step->kind == C10I_STEP_CALL)
        return step->op->short_name;
    return step->kind >= C10I_STEP_COND ? regions[step->kind - C10I_STEP_COND] : NULL;
}

static void append_ops(c10i_builder *text, const c10i_graph *graph) {
    size_t capacity = 0;
    for (const c10i_graph_block *block = graph->main; block; block = block->next)
        capacity += (size_t)block->step_count;
    c10i_name *names = c10i_calloc(capacity, sizeof *names);
    text->failed |= !names;
    if (!names)
        return;
    int32_t count = 0;
    for (const c10i_graph_block *block = graph->main; block; block = block->next) {
        for (int32_t i = 0; i < block->step_count; i++)
            count += (names[count].name = name_of_step(&block->steps[i])) != NULL;
    }
    c10i_sort_names(names, count);
    c10i_append(text, "ops: %d\n", count);
    for (int32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && strcmp(names[end].name, names[begin].name) == 0)
            end++;
        c10i_append(text, "  %s: %d\n", names[begin].name, end - begin);
    }
    free(names);
}

c10l_string *c10l_program_describe(const c10l_program *program) {
    if (!program) {
        c10i_null_argument("program_describe", "program");
        return NULL;
    }
    const c10i_graph *graph = program->graph;
    c10i_builder text = {0};
    c10i_append(&text, "inputs\n");
    for (int32_t i = 0; i < graph->input_count; i++)
        append_port(&text, &graph->inputs[i].port, true);
    for (int32_t i = 0; i < graph->guard_count; i++) {
        c10i_append(&text, "  where ");
        c10i_append_expression(&text, graph->guards[i]);
        c10i_append(&text, "\n");
    }
    c10i_append(&text, "outputs\n");
    for (int32_t i = 0; i < graph->output_count; i++)
        append_port(&text, &graph->outputs[i], false);
    append_weights(&text, program);
    append_ops(&text, graph);
    return c10i_builder_finish(&text);
}
