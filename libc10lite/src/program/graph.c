/* The graph as an object, and its tables of names. */
#include "program/graph.h"

static void finalize_graph(void *object) {
    c10i_graph *graph = object;
    c10i_arena_free(&graph->arena);
    free(graph->slots);
}

c10i_graph *c10i_graph_new(void) {
    static const c10i_class graph_class = {.finalize = finalize_graph};
    return c10i_object_new_zeroed(&graph_class, sizeof(c10i_graph));
}

c10i_step c10i_call_step(const c10l_op *op) {
    c10i_step step = {C10I_STEP_CALL, .op = op};
    for (int32_t i = 0; i < op->schema->param_count; i++) {
        const c10l_param *param = &op->schema->params[i];
        step.aliased |= (uint32_t)(param->alias != 0) << i;
        step.written |= (uint32_t)((param->flags & C10L_PARAM_WRITTEN) != 0) << i;
    }
    return step;
}

void c10i_fill_defaults(const c10l_op *op, const c10i_operand *given, int32_t count,
                        c10i_operand *all) {
    for (int32_t i = 0; i < op->schema->param_count; i++)
        all[i] = i < count ? given[i] : c10i_constant_operand(op->schema->params[i].default_value);
}

bool c10i_calls_prefix(const c10i_step *step, const char *op, size_t length) {
    if (!step || step->kind != C10I_STEP_CALL || !step->op->offsets || step->result_count == 0)
        return false;
    const char *name = step->op->schema->name + strlen("aten::");
    return *name == *op && strncmp(name, op, length) == 0 && name[length] == '\0';
}

bool c10i_calls(const c10i_step *step, const char *op) {
    return c10i_calls_prefix(step, op, strlen(op));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const c10i_name *)a)->name, ((const c10i_name *)b)->name);
}

void c10i_sort_names(c10i_name *names, int32_t count) {
    qsort(names, (size_t)count, sizeof *names, compare_names);
}

int32_t c10i_index_named(const c10i_name *names, int32_t count, const char *name) {
    const c10i_name *found = count ? bsearch(&(c10i_name){.name = name}, names, (size_t)count,
                                             sizeof *names, compare_names)
                                   : NULL;
    return found ? found->index : -1;
}
