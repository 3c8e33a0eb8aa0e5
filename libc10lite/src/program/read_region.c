/* Reads the higher-order ops, whose arguments have graphs of their own. */
#include "program/limits.h"
#include "program/reader.h"

enum { MAX_BLOCKS = 2, MAX_GROUPS = 3 };

/* A node's arguments, sorted out. */
typedef struct region {
    c10i_step step;
    int32_t block_count;
    c10i_operand *settings; /* the arguments before the first graph */
    int32_t setting_count;
    int32_t group_sizes[MAX_GROUPS]; /* of the first lists after the graphs */
} region;

static c10i_graph_block *read_subgraph(c10i_reader *reader, const c10i_element *source) {
    if (++reader->region_depth > C10I_MAX_REGION_DEPTH)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "regions are nested more than %d deep",
                    C10I_MAX_REGION_DEPTH);
    c10i_scope scope;
    c10i_open_block(reader, &scope, source);
    c10i_read_nodes(reader, &scope);
    const c10i_element *listed = c10i_member(reader, source, "outputs", C10I_JSON_ARRAY);
    c10i_operand *outputs = c10i_new_items(reader, listed->count, sizeof *outputs);
    for (int32_t i = 0; outputs && i < listed->count; i++)
        outputs[i] = c10i_read_operand(reader, &scope, &listed->items[i]);
    c10i_close_block(reader, &scope, outputs, listed->count);
    reader->region_depth--;
    return scope.block;
}

/* The step's operands are a free one, then the arguments after the graphs with lists spread out. */
static void read_arguments(c10i_reader *reader, const c10i_scope *scope, const c10i_element *inputs,
                           region *self) {
    c10i_operand *arguments = self->settings =
        c10i_new_items(reader, inputs->count, sizeof *arguments);
    int32_t count = 0;
    int32_t total = 1;
    for (int32_t i = 0; i < inputs->count && reader->status == C10L_OK; i++) {
        const c10i_element *argument = c10i_find(&inputs->items[i], "arg");
        const c10i_element *graph = c10i_find(argument, "as_graph");
        if (graph && self->block_count < MAX_BLOCKS) {
            self->setting_count = count;
            self->step.blocks[self->block_count++] =
                read_subgraph(reader, c10i_find(graph, "graph"));
        } else {
            arguments[count] = c10i_read_operand(reader, scope, argument);
            total += arguments[count].source == C10I_FROM_ITEMS ? arguments[count].value.count : 1;
            count++;
        }
    }
    c10i_operand *operands = self->step.operands = c10i_new_items(reader, total, sizeof *operands);
    self->step.operand_count = 1;
    for (int32_t i = self->setting_count; operands && i < count; i++) {
        const bool is_list = arguments[i].source == C10I_FROM_ITEMS;
        const int32_t size = is_list ? arguments[i].value.count : 1;
        for (int32_t item = 0; item < size; item++)
            operands[self->step.operand_count++] =
                is_list ? arguments[i].items[item] : arguments[i];
        if (i - self->setting_count < MAX_GROUPS)
            self->group_sizes[i - self->setting_count] = size;
    }
}

/* Others may have arguments that we cannot read, which should not hide the list of what we lack. */
static bool is_known(const char *name) {
    return strcmp(name, "cond") == 0 || strcmp(name, "while_loop") == 0 ||
           strcmp(name, "scan") == 0 || strcmp(name, "map_impl") == 0 ||
           c10i_starts_with(name, "wrap_with_");
}

static bool has_form(const region *self, int32_t setting_count, int32_t block_count) {
    return self->setting_count == setting_count && self->block_count == block_count;
}

static bool is_false(const c10i_operand *operand) {
    return operand->source == C10I_FROM_CONSTANT && operand->value.tag == C10L_TAG_BOOL &&
           !operand->value.integer;
}

/* The settings are the device's type, the dtype, the flag, and one for a cache that we lack. */
static bool recognize_autocast(region *self) {
    const c10i_operand *type = &self->settings[0];
    const c10i_operand *dtype = &self->settings[1];
    if (type->source != C10I_FROM_CONSTANT || type->value.tag != C10L_TAG_STRING ||
        dtype->source != C10I_FROM_CONSTANT)
        return false;
    const bool is_cpu = strcmp(type->value.string, "cpu") == 0;
    const bool is_half =
        dtype->value.tag == C10L_TAG_DTYPE &&
        (dtype->value.integer == C10L_BFLOAT16 || dtype->value.integer == C10L_FLOAT16);
    c10i_step *step = &self->step;
    step->kind = C10I_STEP_AUTOCAST;
    step->operands[0] = self->settings[2];
    step->device_type = is_cpu ? C10L_DEVICE_TYPE_CPU : C10L_DEVICE_TYPE_CUDA;
    step->half_type = (int16_t)(is_half ? dtype->value.integer : C10L_DTYPE_AUTO);
    /* As in PyTorch, any other dtype leaves it off. So does a device that cannot be had here. */
    if ((!is_half && dtype->value.tag != C10L_TAG_NONE) ||
        (!is_cpu && strcmp(type->value.string, "cuda") != 0))
        step->operands[0] = c10i_constant_operand(c10i_bool_value(false));
    return true;
}

/* Says what kind of step the arguments make, and fills its own operand. */
static bool recognize(const char *name, region *self) {
    c10i_step *step = &self->step;
    step->kind = C10I_STEP_GRAD_MODE;
    if (strcmp(name, "cond") == 0 && has_form(self, 1, 2)) {
        step->kind = C10I_STEP_COND;
        step->operands[0] = self->settings[0];
    } else if (strcmp(name, "while_loop") == 0 && has_form(self, 0, 2)) {
        step->kind = C10I_STEP_WHILE;
        step->carried_count = self->group_sizes[0];
    } else if (strcmp(name, "scan") == 0 && has_form(self, 0, 1)) {
        step->kind = C10I_STEP_SCAN;
        step->carried_count = self->group_sizes[0];
        step->operands[0].value = c10i_int_value(self->group_sizes[1]);
    } else if (strcmp(name, "map_impl") == 0 && has_form(self, 0, 1)) {
        step->kind = C10I_STEP_SCAN;
        step->operands[0].value = c10i_int_value(self->group_sizes[0]);
    } else if (strcmp(name, "wrap_with_set_grad_enabled") == 0 && has_form(self, 1, 1)) {
        step->operands[0] = self->settings[0];
    } else {
        return strcmp(name, "wrap_with_autocast") == 0 && has_form(self, 4, 1) &&
               recognize_autocast(self);
    }
    return true;
}

/* Checks that values fit the places that they are passed to. */
static void check_block(c10i_reader *reader, const c10i_step *step, const c10i_graph_block *block,
                        bool is_condition) {
    const c10i_step *last = c10i_last_step(block);
    const int32_t wanted = is_condition ? 1 : step->result_count;
    const bool carries_all =
        step->kind != C10I_STEP_WHILE || step->carried_count == step->result_count;
    if (block->input_count != step->operand_count - 1 || last->result_count != wanted ||
        step->carried_count > step->result_count || !carries_all) {
        c10i_refuse(reader, C10L_ERROR_FORMAT,
                    "it has %d operands and %d results, but its graph has %d inputs and %d outputs",
                    step->operand_count - 1, step->result_count, block->input_count,
                    last->result_count);
    }
}

void c10i_read_region(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node,
                      const char *target) {
    const char *name = target + strlen("torch.ops.higher_order.");
    if (strcmp(name, "auto_functionalized_v2") == 0) {
        c10i_read_functionalized_call(reader, scope, node);
        return;
    }
    if (strcmp(name, "with_effects") == 0) {
        c10i_read_effect(reader, scope, node);
        return;
    }
    region self = {0};
    if (is_known(name))
        read_arguments(reader, scope, c10i_member(reader, node, "inputs", C10I_JSON_ARRAY), &self);
    c10i_step *step = &self.step;
    c10i_read_results(reader, scope, node, step);
    if (reader->status != C10L_OK)
        return;
    if (!step->operands || !recognize(name, &self)) {
        c10i_note_lack(reader, target);
        return;
    }
    /* A region with no outputs has a None for one. */
    if (step->result_count == 1 &&
        c10i_last_step(step->blocks[self.block_count - 1])->result_count == 0)
        step->result_count = 0;
    for (int32_t i = 0; i < self.block_count; i++)
        check_block(reader, step, step->blocks[i], step->kind == C10I_STEP_WHILE && i == 0);
    if (step->kind == C10I_STEP_GRAD_MODE)
        reader->graph->enables_grad |= !is_false(self.settings);
    c10i_add_step(reader, *step);
}
