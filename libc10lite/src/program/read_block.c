/* Reads one graph of the file into a block: its names, its slots and its nodes. */
#include "base/text.h"
#include "program/limits.h"
#include "program/reader.h"

typedef struct c10i_lack {
    struct c10i_lack *next;
    const char *name;
} lack;

static int32_t add_slots(c10i_reader *reader, int32_t count, c10l_tag tag) {
    c10i_graph *graph = reader->graph;
    const int32_t first = graph->slot_count;
    if (reader->status != C10L_OK || count == 0)
        return 0;
    c10i_slot *slots =
        c10i_checked(reader, c10i_grow(graph->slots, &reader->slot_capacity,
                                       (size_t)first + (size_t)count, sizeof *slots));
    if (!slots)
        return 0;
    graph->slots = slots;
    for (; graph->slot_count < first + count; graph->slot_count++)
        slots[graph->slot_count] = (c10i_slot){.tag = tag};
    return first;
}

int32_t c10i_new_slot(c10i_reader *reader, c10l_tag tag) {
    return add_slots(reader, 1, tag);
}

static int32_t find_slot(c10i_reader *reader, const c10i_scope *scope, const char *name) {
    for (int i = 0; i < C10I_VALUE_TABLES && reader->status == C10L_OK; i++) {
        const c10i_element *entry = c10i_find(scope->tables[i], name);
        if (entry)
            return scope->first_slots[i] + (int32_t)(entry - scope->tables[i]->items);
    }
    c10i_refuse(reader, C10L_ERROR_FORMAT, "there is no value named '%.80s'", name);
    return 0;
}

int32_t c10i_slot_named(c10i_reader *reader, const c10i_scope *scope, const char *name) {
    const int32_t slot = find_slot(reader, scope, name);
    if (reader->status == C10L_OK && !reader->graph->slots[slot].is_defined)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "'%.80s' is used before it is defined", name);
    return slot;
}

const c10i_element *c10i_metadata_of(const c10i_scope *scope, int32_t slot) {
    for (int i = 0; i < C10I_VALUE_TABLES; i++) {
        const int32_t place = slot - scope->first_slots[i];
        if (scope->tables[i] && place >= 0 && place < scope->tables[i]->count)
            return &scope->tables[i]->items[place];
    }
    return NULL;
}

/* FNV-1a, for a size that varies. */
static int64_t key_of_size(const c10i_element *size) {
    const c10i_element *fixed = c10i_find(size, "as_int");
    if (fixed && fixed->kind == C10I_JSON_INT)
        return fixed->integer;
    const c10i_element *text = c10i_find(c10i_find(size, "as_expr"), "expr_str");
    uint64_t hash = 14695981039346656037U;
    for (const char *next = text && text->kind == C10I_JSON_STRING ? text->string : ""; *next;
         next++)
        hash = (hash ^ (uint8_t)*next) * 1099511628211U;
    return -1 - (int64_t)(hash >> 1);
}

/* What a size or a stride was in the export, or -1 if that depended on data. */
static int64_t exported_value(const c10i_element *size) {
    const c10i_element *hint = c10i_find(c10i_find(size, "as_expr"), "hint");
    const c10i_element *value = c10i_find(hint ? hint : size, "as_int");
    return value && value->kind == C10I_JSON_INT ? value->integer : -1;
}

/* What the file does not tell is taken to be contiguous. */
static bool was_contiguous(const c10i_element *sizes, const c10i_element *strides) {
    if (!strides || strides->count != sizes->count)
        return true;
    int64_t expected = 1;
    for (int32_t d = sizes->count - 1; d >= 0; d--) {
        const int64_t size = exported_value(&sizes->items[d]);
        if (size > 1 && exported_value(&strides->items[d]) != expected)
            return false;
        if (size < 0 || __builtin_mul_overflow(expected, size, &expected))
            break;
    }
    return true;
}

static const int64_t *read_order(c10i_reader *reader, const c10i_element *strides, int32_t ndim) {
    int64_t *order = strides && strides->kind == C10I_JSON_ARRAY && strides->count == ndim
                         ? c10i_new_items(reader, ndim, sizeof *order)
                         : NULL;
    int64_t values[C10L_MAX_DIMS];
    for (int32_t d = 0; order && d < ndim; d++) {
        values[d] = exported_value(&strides->items[d]);
        if (values[d] < 0)
            return NULL;
        int32_t place = d;
        for (; place > 0 && values[order[place - 1]] < values[d]; place--)
            order[place] = order[place - 1];
        order[place] = d;
    }
    return order;
}

static void read_shape(c10i_reader *reader, const c10i_element *metadata, c10i_slot *slot) {
    const c10i_element *listed = c10i_find(metadata, "sizes");
    if (!listed || listed->kind != C10I_JSON_ARRAY || listed->count > C10L_MAX_DIMS)
        return;
    slot->dtype = c10i_read_dtype(reader, c10i_find(metadata, "dtype"));
    slot->ndim = listed->count;
    const c10i_element *strides = c10i_find(metadata, "strides");
    slot->is_contiguous = was_contiguous(listed, strides);
    slot->order = read_order(reader, strides, slot->ndim);
    int64_t *sizes = c10i_new_items(reader, listed->count, sizeof *sizes);
    for (int32_t d = 0; sizes && d < listed->count; d++)
        sizes[d] = key_of_size(&listed->items[d]);
    slot->sizes = sizes;
}

/* The slot of an input or a result. One that the file gives as a constant is never read. */
static int32_t define(c10i_reader *reader, const c10i_scope *scope, const c10i_element *reference) {
    const c10i_element *name = c10i_find(reference, "name");
    name = name ? name : c10i_find(reference, "as_name");
    if (!name)
        return c10i_new_slot(reader, C10L_TAG_NONE);
    const char *text = c10i_expect(reader, name, C10I_JSON_STRING, "name")->string;
    const int32_t index = find_slot(reader, scope, text);
    if (reader->status != C10L_OK)
        return 0;
    c10i_slot *slot = &reader->graph->slots[index];
    /* A node that computes a size again may give it the name that it has. */
    if (slot->is_defined && slot->tag != C10L_TAG_TENSOR)
        return c10i_new_slot(reader, slot->tag);
    if (slot->is_defined)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "'%.80s' is defined twice", text);
    slot->is_defined = true;
    if (slot->tag == C10L_TAG_INT)
        slot->expression = c10i_read_size(reader, c10i_metadata_of(scope, index));
    if (slot->tag == C10L_TAG_TENSOR)
        read_shape(reader, c10i_metadata_of(scope, index), slot);
    return index;
}

/* Defines what an array of arguments names, with a slot for each item of a list. */
static int32_t *define_all(c10i_reader *reader, const c10i_scope *scope,
                           const c10i_element *arguments, int32_t *count) {
    *count = 0;
    for (int32_t i = 0; i < arguments->count; i++) {
        const c10i_element *value = c10i_variant(reader, &arguments->items[i]);
        *count += value->kind == C10I_JSON_ARRAY ? value->count : 1;
    }
    int32_t *slots = c10i_new_items(reader, *count, sizeof *slots);
    for (int32_t i = 0, next = 0; slots && i < arguments->count; i++) {
        const c10i_element *value = arguments->items[i].items;
        if (value->kind != C10I_JSON_ARRAY)
            slots[next++] = define(reader, scope, value);
        for (int32_t item = 0; value->kind == C10I_JSON_ARRAY && item < value->count; item++)
            slots[next++] = define(reader, scope, &value->items[item]);
    }
    if (reader->status != C10L_OK)
        *count = 0;
    return slots;
}

void c10i_read_results(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node,
                       c10i_step *step) {
    const c10i_element *outputs = c10i_member(reader, node, "outputs", C10I_JSON_ARRAY);
    step->results = define_all(reader, scope, outputs, &step->result_count);
}

void c10i_add_step(c10i_reader *reader, c10i_step step) {
    /* A node may have any number of steps, so they keep only what a message shows of its name. */
    const char *node = reader->node ? reader->node : "output";
    char name[81] = "";
    step.name = c10i_keep_string(reader, memcpy(name, node, strnlen(node, sizeof name - 1)));
    if (reader->status != C10L_OK)
        return;
    c10i_step *steps = c10i_checked(reader, c10i_grow(reader->steps, &reader->step_capacity,
                                                      reader->step_count + 1, sizeof step));
    if (!steps)
        return;
    reader->steps = steps;
    steps[reader->step_count++] = step;
    int32_t items = 0;
    for (int32_t i = 0; i < step.operand_count; i++)
        items += step.operands[i].source == C10I_FROM_ITEMS ? step.operands[i].value.count : 0;
    reader->graph->most_items = (int32_t)c10i_max(reader->graph->most_items, items);
}

c10i_operand c10i_add_helper_step(c10i_reader *reader, c10i_step step, const c10i_operand *operands,
                                  int32_t count) {
    const int32_t slot = c10i_new_slot(reader, C10L_TAG_TENSOR);
    step.operands = c10i_new_items(reader, count, sizeof *operands);
    step.results = c10i_new_items(reader, 1, sizeof slot);
    if (reader->status != C10L_OK)
        return (c10i_operand){0};
    memcpy(step.operands, operands, (size_t)count * sizeof *operands);
    step.results[0] = slot;
    step.operand_count = count;
    step.result_count = 1;
    c10i_add_step(reader, step);
    return c10i_slot_operand(slot);
}

void c10i_note_lack(c10i_reader *reader, const char *name) {
    const lack added = {reader->lacks, name};
    lack *kept = c10i_checked(reader, c10i_arena_copy(&reader->scratch, &added, 1, sizeof added));
    reader->lacks = kept ? kept : reader->lacks;
    reader->lack_count += kept != NULL;
}

/* A list that outgrows the message is whole in the error's cause. */
void c10i_refuse_if_lacking(c10i_reader *reader) {
    const int32_t count = reader->lack_count;
    c10i_name *names = count ? c10i_new_items(reader, count, sizeof *names) : NULL;
    if (!names)
        return;
    const lack *next = reader->lacks;
    for (int32_t i = 0; i < count; i++, next = next->next)
        names[i].name =
            next->name + (c10i_starts_with(next->name, "torch.ops.") ? strlen("torch.ops.") : 0);
    c10i_sort_names(names, count);
    c10i_builder text = {0};
    int32_t distinct = 0;
    for (int32_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(names[i].name, names[i - 1].name) != 0)
            c10i_append(&text, "%s%s", distinct++ ? ", " : "", names[i].name);
    }
    c10l_string *list = c10i_checked(reader, c10i_builder_finish(&text));
    if (!list)
        return;
    c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED,
                "it needs %d op%s that c10lite lacks or that nobody has registered: %s", distinct,
                distinct > 1 ? "s" : "", c10l_string_chars(list));
    c10l_set_error_cause(list);
    c10l_release(list);
}

static void read_arithmetic(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node,
                            c10i_operator operation) {
    const c10i_element *inputs = c10i_member(reader, node, "inputs", C10I_JSON_ARRAY);
    c10i_step step = {C10I_STEP_ARITHMETIC, inputs->count, .operation = operation};
    step.operands = c10i_new_items(reader, inputs->count, sizeof *step.operands);
    for (int32_t i = 0; step.operands && i < inputs->count; i++)
        step.operands[i] = c10i_read_operand(reader, scope, c10i_find(&inputs->items[i], "arg"));
    c10i_read_results(reader, scope, node, &step);
    if (step.operand_count != c10i_arity(operation) || step.result_count != 1)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "expected %d inputs and one output",
                    c10i_arity(operation));
    c10i_add_step(reader, step);
}

/* Files before PyTorch 2.11 name only a node's outputs. */
static const char *name_of_node(const c10i_element *node, const char *target) {
    const c10i_element *name = c10i_find(node, "name");
    return name && name->kind == C10I_JSON_STRING ? name->string : target;
}

static void read_node(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node) {
    const char *target = c10i_member(reader, node, "target", C10I_JSON_STRING)->string;
    reader->node = name_of_node(node, target);
    if (c10i_starts_with(target, "torch.ops.higher_order.")) {
        c10i_read_region(reader, scope, node, target);
    } else if (c10i_starts_with(target, "torch.ops.")) {
        c10i_read_call(reader, scope, node, target);
    } else {
        const c10i_operator operation = c10i_operator_named(target, strlen(target));
        if (operation != C10I_NO_OPERATOR) {
            read_arithmetic(reader, scope, node, operation);
        } else {
            c10i_note_lack(reader, target);
            c10i_read_results(reader, scope, node, &(c10i_step){0});
        }
    }
}

void c10i_read_nodes(c10i_reader *reader, const c10i_scope *scope) {
    const c10i_element *nodes = c10i_member(reader, scope->source, "nodes", C10I_JSON_ARRAY);
    const char *outer = reader->node;
    reader->node_count += nodes->count;
    if (reader->node_count > C10I_MAX_NODES)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "more than %d nodes", C10I_MAX_NODES);
    for (int32_t i = 0; i < nodes->count && reader->status == C10L_OK; i++)
        read_node(reader, scope, &nodes->items[i]);
    reader->node = outer;
}

void c10i_open_block(c10i_reader *reader, c10i_scope *scope, const c10i_element *source) {
    static const struct {
        const char *key;
        c10l_tag tag;
    } tables[C10I_VALUE_TABLES] = {{"tensor_values", C10L_TAG_TENSOR},
                                   {"sym_int_values", C10L_TAG_INT},
                                   {"sym_bool_values", C10L_TAG_BOOL},
                                   {"sym_float_values", C10L_TAG_FLOAT}};
    *scope = (c10i_scope){.source = source, .first_step = reader->step_count};
    for (int i = 0; i < C10I_VALUE_TABLES; i++) {
        if (!c10i_find(source, tables[i].key))
            continue;
        scope->tables[i] = c10i_member(reader, source, tables[i].key, C10I_JSON_OBJECT);
        scope->first_slots[i] = add_slots(reader, scope->tables[i]->count, tables[i].tag);
    }
    const c10i_element *inputs = c10i_member(reader, source, "inputs", C10I_JSON_ARRAY);
    c10i_graph_block *block = scope->block = c10i_new_items(reader, 1, sizeof *block);
    if (!block)
        return;
    block->inputs = define_all(reader, scope, inputs, &block->input_count);
    for (int32_t i = 0; i < block->input_count; i++)
        reader->graph->slots[block->inputs[i]].is_borrowed = true;
}

void c10i_close_block(c10i_reader *reader, const c10i_scope *scope, c10i_operand *outputs,
                      int32_t count) {
    int32_t *results = c10i_new_items(reader, count, sizeof *results);
    for (int32_t i = 0; results && i < count; i++) {
        if (outputs[i].source == C10I_FROM_ITEMS)
            c10i_refuse(reader, C10L_ERROR_NOT_IMPLEMENTED, "output %d is a list", i);
        results[i] = c10i_new_slot(reader, C10L_TAG_NONE);
    }
    c10i_add_step(reader, (c10i_step){C10I_STEP_FORWARD, count, count, .operands = outputs,
                                      .results = results});
    const size_t step_count = reader->step_count - scope->first_step;
    c10i_step *steps = c10i_new_items(reader, (int64_t)step_count, sizeof *steps);
    if (!steps)
        return;
    reader->step_count = scope->first_step;
    c10i_graph_block *block = scope->block;
    block->steps = memcpy(steps, reader->steps + scope->first_step, step_count * sizeof *steps);
    block->step_count = (int32_t)step_count;
    block->next = reader->graph->main; /* the main block is closed last */
    reader->graph->main = block;
}
