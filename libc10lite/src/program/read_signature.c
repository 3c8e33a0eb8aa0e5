/* Reads the main graph with its signature, which tells the weights from a caller's values. */
#include "program/reader.h"

typedef struct signature {
    c10i_reader *reader;
    c10i_graph *graph;
    c10i_scope scope;
    const c10i_element *call; /* the signature of `forward` */
} signature;

static const char *string_at(c10i_reader *reader, const c10i_element *object, const char *key) {
    return c10i_member(reader, object, key, C10I_JSON_STRING)->string;
}

static void add_weight(signature *self, const c10i_element *spec, int32_t slot) {
    c10i_reader *reader = self->reader;
    c10l_weight_kind kind = C10L_WEIGHT_PARAMETER;
    const char *key = "parameter_name";
    if (c10i_is_case(spec, "buffer")) {
        const bool persists = c10i_member(reader, spec, "persistent", C10I_JSON_BOOL)->integer;
        kind = persists ? C10L_WEIGHT_BUFFER : C10L_WEIGHT_TRANSIENT_BUFFER;
        key = "buffer_name";
    } else if (c10i_is_case(spec, "tensor_constant")) {
        kind = C10L_WEIGHT_CONSTANT;
        key = "tensor_constant_name";
    } else if (!c10i_is_case(spec, "parameter")) {
        c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED,
                    "an input of the kind '%.80s' is not supported", spec->key);
    }
    const char *name = c10i_keep_string(reader, string_at(reader, spec, key));
    const int32_t index = self->graph->weight_count++;
    self->graph->weights[index] = (c10i_weight){.info = {name, kind, false}, .slot = slot};
    self->graph->weight_names[index] = (c10i_name){name, index};
}

/* Returns the leaf that the caller's value is. */
static c10l_value add_input(signature *self, const c10i_element *argument, int32_t slot) {
    c10i_reader *reader = self->reader;
    const c10i_operand operand = c10i_read_operand(reader, &self->scope, argument);
    if (operand.source == C10I_FROM_CONSTANT)
        return operand.value;
    if (operand.source != C10I_FROM_SLOT || operand.slot != slot) {
        c10i_refuse(reader, C10L_ERROR_FORMAT, "an input is neither a tensor nor a number");
        return (c10l_value){0};
    }
    c10i_graph_input *input = &self->graph->inputs[self->graph->input_count++];
    input->slot = slot;
    input->port.name = c10i_keep_string(reader, c10i_metadata_of(&self->scope, slot)->key);
    c10i_read_input(reader, &self->scope, input);
    return (c10l_value){.tag = C10L_TAG_TENSOR};
}

/* `listed` may be absent or null. */
static const char *const *read_names(c10i_reader *reader, const c10i_element *listed,
                                     int64_t *count) {
    if (!listed || listed->kind != C10I_JSON_ARRAY)
        return NULL;
    const char **names = c10i_new_items(reader, listed->count, sizeof(char *));
    for (int32_t i = 0; names && i < listed->count; i++) {
        const c10i_element *name =
            c10i_expect(reader, &listed->items[i], C10I_JSON_STRING, listed->key);
        names[i] = c10i_keep_string(reader, name->string);
    }
    *count = names ? listed->count : 0;
    return names;
}

static void read_tuple_classes(c10i_reader *reader, const c10i_element *listed) {
    c10l_nesting *nesting = &reader->graph->output_nesting;
    const int32_t count = listed ? listed->count : 0;
    c10l_tuple_class *classes = c10i_new_items(reader, count, sizeof *classes);
    for (int32_t i = 0; classes && i < count; i++) {
        const c10i_element *fields = c10i_find(&listed->items[i], "field_names");
        classes[i].name = c10i_keep_string(reader, listed->items[i].key);
        classes[i].fields = read_names(reader, fields, &classes[i].field_count);
    }
    nesting->tuple_classes = classes;
    nesting->tuple_class_count = count;
}

/* A guard or a mutation names an input by its way through the arguments, or as the graph does. */
static void list_input_paths(signature *self) {
    c10i_reader *reader = self->reader;
    const c10l_nesting *nesting = &self->graph->input_nesting;
    const char **paths =
        c10i_read_leaf_paths(reader, nesting->tree, (int32_t)nesting->leaf_count, nesting);
    c10i_name *names = c10i_new_items(reader, 2 * (int64_t)self->graph->input_count, sizeof *names);
    if (!names)
        return;
    for (int32_t leaf = 0, index = 0; leaf < nesting->leaf_count; leaf++) {
        if (nesting->leaves[leaf].tag != C10L_TAG_TENSOR)
            continue;
        names[reader->input_path_count++] = (c10i_name){paths[leaf], index};
        names[reader->input_path_count++] =
            (c10i_name){self->graph->inputs[index].port.name, index};
        index++;
    }
    c10i_sort_names(names, reader->input_path_count);
    reader->input_paths = names;
}

static void read_inputs(signature *self, const c10i_element *specs) {
    c10i_reader *reader = self->reader;
    c10i_graph *graph = self->graph;
    const c10i_element *arguments =
        c10i_member(reader, self->scope.source, "inputs", C10I_JSON_ARRAY);
    graph->inputs = c10i_new_items(reader, specs->count, sizeof *graph->inputs);
    graph->weights = c10i_new_items(reader, specs->count, sizeof *graph->weights);
    graph->weight_names = c10i_new_items(reader, specs->count, sizeof *graph->weight_names);
    c10l_value *leaves = c10i_new_items(reader, specs->count, sizeof *leaves);
    if (!leaves)
        return;
    const c10i_graph_block *block = self->scope.block;
    if (block->input_count != specs->count || arguments->count != specs->count)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "the graph has %d inputs, but its signature has %d",
                    block->input_count, specs->count);
    for (int32_t i = 0; i < specs->count && reader->status == C10L_OK; i++)
        reader->was_on_cpu &= c10i_is_on_cpu(c10i_metadata_of(&self->scope, block->inputs[i]));

    c10l_nesting *nesting = &graph->input_nesting;
    nesting->leaves = leaves;
    for (int32_t i = 0; i < specs->count && reader->status == C10L_OK; i++) {
        const c10i_element *spec = c10i_variant(reader, &specs->items[i]);
        if (c10i_is_case(spec, "user_input") || c10i_is_case(spec, "constant_input"))
            leaves[nesting->leaf_count++] = add_input(self, &arguments->items[i], block->inputs[i]);
        else if (c10i_is_case(spec, "token"))
            graph->slots[block->inputs[i]] = (c10i_slot){.tag = C10L_TAG_TENSOR};
        else
            add_weight(self, spec, block->inputs[i]);
    }
    c10i_sort_names(graph->weight_names, graph->weight_count);
    nesting->tree = c10i_keep_string(reader, string_at(reader, self->call, "in_spec"));
    nesting->names =
        read_names(reader, c10i_find(self->call, "forward_arg_names"), &nesting->name_count);
    list_input_paths(self);
}

static void read_guards(signature *self, const c10i_element *listed) {
    c10i_reader *reader = self->reader;
    c10i_graph *graph = self->graph;
    if (!listed || listed->kind != C10I_JSON_ARRAY)
        return;
    graph->guards = c10i_new_items(reader, listed->count, sizeof(c10i_expression *));
    const char *unread = NULL;
    for (int32_t i = 0; i < listed->count && reader->status == C10L_OK; i++) {
        const char *text =
            c10i_expect(reader, &listed->items[i], C10I_JSON_STRING, listed->key)->string;
        const c10i_expression *guard = c10i_parse_expression(reader, text);
        if (guard)
            graph->guards[graph->guard_count++] = guard;
        else
            unread = text;
    }
    if (unread && reader->status == C10L_OK)
        c10i_warn(
            "runs of this program will not check %d of its rules for the inputs, such as: %.200s",
            listed->count - graph->guard_count, unread);
}

/* A decomposed graph writes to nothing, and gives the new values as its first outputs. */
static void add_write_back(signature *self, const c10i_element *spec, c10i_operand value) {
    c10i_reader *reader = self->reader;
    const c10i_graph *graph = self->graph;
    c10i_operand operands[] = {{0}, value};
    if (c10i_is_case(spec, "user_input_mutation")) {
        const char *name = string_at(reader, spec, "user_input_name");
        operands[0] = c10i_slot_operand(c10i_slot_named(reader, &self->scope, name));
        c10i_add_call(reader, "copy_", operands, 2);
    } else if (c10i_is_case(spec, "buffer_mutation") || c10i_is_case(spec, "parameter_mutation")) {
        const char *name =
            string_at(reader, spec, *spec->key == 'b' ? "buffer_name" : "parameter_name");
        const int32_t index = c10i_index_named(graph->weight_names, graph->weight_count, name);
        if (index < 0)
            c10i_refuse(reader, C10L_ERROR_FORMAT, "there is no weight '%.80s' to write to", name);
        operands[0] = c10i_slot_operand(index < 0 ? 0 : graph->weights[index].slot);
        c10i_add_helper_step(reader, (c10i_step){.kind = C10I_STEP_WRITE_BACK}, operands, 2);
    } else {
        c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED,
                    "an output of the kind '%.80s' is not supported", spec->key);
    }
}

static void describe_outputs(signature *self, const c10i_operand *operands) {
    c10i_reader *reader = self->reader;
    c10l_nesting *nesting = &self->graph->output_nesting;
    nesting->tree = c10i_keep_string(reader, string_at(reader, self->call, "out_spec"));
    const char **paths =
        c10i_read_leaf_paths(reader, nesting->tree, (int32_t)nesting->leaf_count, NULL);
    for (int32_t leaf = 0, index = 0; paths && leaf < nesting->leaf_count; leaf++) {
        if (nesting->leaves[leaf].tag != C10L_TAG_TENSOR)
            continue;
        c10l_port *port = &self->graph->outputs[index];
        port->name = *paths[leaf] ? c10i_keep_string(reader, paths[leaf]) : "output";
        c10i_read_output(reader, &self->scope, operands[index++].slot, port);
    }
}

static void read_outputs(signature *self, const c10i_element *specs) {
    c10i_reader *reader = self->reader;
    c10i_graph *graph = self->graph;
    const c10i_element *arguments =
        c10i_member(reader, self->scope.source, "outputs", C10I_JSON_ARRAY);
    if (arguments->count != specs->count)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "the graph has %d outputs, but its signature has %d",
                    arguments->count, specs->count);
    graph->outputs = c10i_new_items(reader, specs->count, sizeof *graph->outputs);
    c10i_operand *operands = c10i_new_items(reader, specs->count, sizeof *operands);
    c10l_value *leaves = c10i_new_items(reader, specs->count, sizeof *leaves);
    c10l_nesting *nesting = &graph->output_nesting;
    nesting->leaves = leaves;
    for (int32_t i = 0; i < specs->count && reader->status == C10L_OK; i++) {
        const c10i_element *spec = c10i_variant(reader, &specs->items[i]);
        if (c10i_is_case(spec, "token"))
            continue;
        const c10i_operand operand = c10i_read_operand(reader, &self->scope, &arguments->items[i]);
        if (operand.source != C10I_FROM_CONSTANT && operand.source != C10I_FROM_SLOT) {
            c10i_refuse(reader, C10L_ERROR_FORMAT, "output %d is neither a tensor nor a number", i);
        } else if (!c10i_is_case(spec, "user_output") && !c10i_is_case(spec, "loss_output")) {
            add_write_back(self, spec, operand);
        } else if (operand.source == C10I_FROM_CONSTANT) {
            leaves[nesting->leaf_count++] = operand.value;
        } else {
            leaves[nesting->leaf_count++].tag = C10L_TAG_TENSOR;
            operands[graph->output_count++] = operand;
        }
    }
    describe_outputs(self, operands);
    c10i_close_block(reader, &self->scope, operands, graph->output_count);
}

void c10i_read_model(c10i_reader *reader, const c10i_element *model) {
    c10i_graph *graph = reader->graph;
    const c10i_element *module = c10i_member(reader, model, "graph_module", C10I_JSON_OBJECT);
    const c10i_element *specs = c10i_member(reader, module, "signature", C10I_JSON_OBJECT);
    const c10i_element *calls = c10i_member(reader, module, "module_call_graph", C10I_JSON_ARRAY);
    reader->ranges = c10i_member(reader, model, "range_constraints", C10I_JSON_OBJECT);
    graph->symbol_count = reader->ranges->count;
    reader->was_on_cpu = true;

    signature self = {reader, graph,
                      .call = calls->count ? c10i_find(calls->items, "signature") : NULL};
    c10i_open_block(reader, &self.scope, c10i_member(reader, module, "graph", C10I_JSON_OBJECT));
    read_inputs(&self, c10i_member(reader, specs, "input_specs", C10I_JSON_ARRAY));
    read_guards(&self, c10i_find(model, "guards_code"));
    reader->input_path_count = 0; /* no other expression may refer to an input */
    c10i_read_nodes(reader, &self.scope);
    read_outputs(&self, c10i_member(reader, specs, "output_specs", C10I_JSON_ARRAY));
    read_tuple_classes(reader, c10i_find(module, "treespec_namedtuple_fields"));
    c10i_refuse_if_lacking(reader);
    if (reader->status != C10L_OK)
        return;

    c10i_find_aliases(graph);
    for (int32_t i = 0; i < graph->input_count; i++)
        graph->inputs[i].port.is_written = graph->slots[graph->inputs[i].slot].is_written;
    for (int32_t i = 0; i < graph->weight_count; i++)
        graph->weights[i].info.is_state = graph->slots[graph->weights[i].slot].is_written;
    for (c10i_graph_block *block = graph->main; block; block = block->next)
        graph->has_views_in_regions |= c10i_relax_views(graph, block) && block != graph->main;
    reader->status = c10i_plan_releases(graph, NULL);
}
