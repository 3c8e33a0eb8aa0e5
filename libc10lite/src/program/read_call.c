/* Reads a node that calls an op. Its arguments are bound by name, against ATen's schema. */
#include "base/text.h"
#include "program/reader.h"

#include <c10lite/tensor.h>

/* A graph has some dozens of distinct targets, and the ops that exist bound them. */
typedef struct c10i_resolved {
    struct c10i_resolved *next;
    const char *target;
    const c10i_spelling *spelling;
} resolved;

/* A call in ATen's spelling. */
typedef struct call {
    const c10i_spelling *spelling;
    c10i_operand arguments[C10L_MAX_PARAMS];
    uint32_t given; /* a bit for each */
} call;

/* "torch.ops.aten.add.Tensor" is "aten::add.Tensor", and the overload "default" has no name. */
static c10i_text op_name_of(const char *target) {
    const char *space = target + strlen("torch.ops.");
    const size_t space_length = strcspn(space, ".");
    const char *name = space + space_length + (space[space_length] != '\0');
    const char *overload = strchr(name, '.');
    const bool is_default = overload && strcmp(overload, ".default") == 0;
    c10i_text text = {""};
    c10i_text_append(&text, "%.*s::%.*s", (int)space_length, space,
                     is_default ? (int)(overload - name) : (int)strlen(name), name);
    return text;
}

/* NULL for an op that we lack, which it notes. */
static const c10i_spelling *resolve(c10i_reader *reader, const char *target) {
    for (const resolved *known = reader->resolved; known; known = known->next) {
        if (strcmp(known->target, target) == 0)
            return known->spelling;
    }
    if (reader->status != C10L_OK)
        return NULL;
    c10i_spelling *spelling = c10i_spelling_find(op_name_of(target).chars);
    if (!spelling && c10l_last_error() == C10L_ERROR_NOT_IMPLEMENTED) {
        c10i_note_lack(reader, target);
        return NULL;
    }
    const resolved added = {reader->resolved, target,
                            c10i_arena_hold(&reader->graph->arena, spelling)};
    resolved *kept =
        added.spelling ? c10i_arena_copy(&reader->scratch, &added, 1, sizeof added) : NULL;
    if (!c10i_checked(reader, kept))
        return NULL;
    reader->resolved = kept;
    return spelling;
}

static int32_t position_of(const c10l_schema *schema, const char *name) {
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (strcmp(schema->params[i].name, name) == 0)
            return i;
    }
    return -1;
}

static void give(c10i_reader *reader, call *self, const char *name, c10i_operand operand) {
    const c10l_schema *schema = self->spelling->schema;
    const int32_t position = position_of(schema, name);
    if (position < 0 || self->given >> position & 1) {
        c10i_refuse(reader, C10L_ERROR_FORMAT, "argument '%.80s' is %s %s", name,
                    position < 0 ? "not in" : "given twice to", schema->text);
        return;
    }
    self->arguments[position] = operand;
    self->given |= 1U << position;
}

static void take_defaults(c10i_reader *reader, call *self) {
    const c10l_schema *schema = self->spelling->schema;
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (self->given >> i & 1)
            continue;
        self->arguments[i] = (c10i_operand){.value = schema->params[i].default_value};
        if (!(schema->params[i].flags & C10L_PARAM_HAS_DEFAULT))
            c10i_refuse(reader, C10L_ERROR_FORMAT, "argument '%s' of %s is missing",
                        schema->params[i].name, schema->name);
    }
}

static bool is_switched_off(const call *self, const char *flag) {
    const int32_t position = position_of(self->spelling->schema, flag);
    const c10i_operand *argument = position < 0 ? NULL : &self->arguments[position];
    return argument && argument->source == C10I_FROM_CONSTANT &&
           argument->value.tag == C10L_TAG_BOOL && !argument->value.integer;
}

/* The norms write to their running statistics only in training, and their schemas may not say so.
 */
static bool writes_to(const call *self, const c10l_param *param) {
    const c10l_schema *schema = self->spelling->schema;
    const bool has_flag =
        position_of(schema, "training") >= 0 || position_of(schema, "use_input_stats") >= 0;
    if (has_flag && c10i_starts_with(param->name, "running_") &&
        !strstr(schema->name, "functional"))
        return !is_switched_off(self, "training") && !is_switched_off(self, "use_input_stats");
    return param->flags & C10L_PARAM_WRITTEN;
}

/* Whether the op counts on the strides that its first argument had in PyTorch. */
static bool reads_strides(const c10l_schema *schema) {
    if (c10i_starts_with(schema->name, "aten::as_strided"))
        return !(schema->params[0].flags & C10L_PARAM_WRITTEN);
    return strcmp(schema->name, "aten::view.dtype") == 0 ||
           strcmp(schema->name, "aten::view_as_complex") == 0;
}

static c10i_operand with_recorded_strides(c10i_reader *reader, const c10i_scope *scope,
                                          c10i_operand tensor) {
    const c10i_element *metadata =
        tensor.source == C10I_FROM_SLOT ? c10i_metadata_of(scope, tensor.slot) : NULL;
    const c10i_element *strides = c10i_find(metadata, "strides");
    if (!strides || strides->kind != C10I_JSON_ARRAY || strides->count > C10L_MAX_DIMS)
        return tensor;
    c10i_step step = {C10I_STEP_RESTRIDE, .ndim = strides->count};
    step.strides = c10i_new_items(reader, strides->count + 1, sizeof(c10i_expression *));
    for (int32_t d = 0; d <= strides->count; d++) {
        const c10i_element *recorded =
            d < strides->count ? &strides->items[d] : c10i_find(metadata, "storage_offset");
        if (!step.strides || !(step.strides[d] = c10i_read_size(reader, recorded)))
            return tensor;
    }
    return c10i_add_helper_step(reader, step, &tensor, 1);
}

static c10i_operand argument_for(c10i_reader *reader, const call *self, int32_t index) {
    const c10i_spelling *spelling = self->spelling;
    const int8_t source = spelling->sources[index], target = spelling->targets[0];
    if (spelling->copied >> index & 1)
        return c10i_add_call(reader, "clone", &self->arguments[source], 1);
    if (source >= 0)
        return self->arguments[source];

    /* An out form that we lack takes its dtype and device from `out`, as those that we have do. */
    const c10l_type type = spelling->op->schema->params[index].type;
    const bool has_out = target >= 0 && self->arguments[target].source == C10I_FROM_SLOT;
    const c10i_slot *out = has_out ? &reader->graph->slots[self->arguments[target].slot] : NULL;
    if (out && type == C10L_TYPE_DEVICE)
        return (c10i_operand){.source = C10I_FROM_DEVICE};
    if (out && out->sizes && type == C10L_TYPE_DTYPE)
        return c10i_constant_operand((c10l_value){.tag = C10L_TAG_DTYPE, .integer = out->dtype});
    return c10i_constant_operand(spelling->constants[index]);
}

/* For a form that we lack: the op's results pass through new slots, on their way to the targets. */
static void add_step_and_write(c10i_reader *reader, const call *self, c10i_step step) {
    const c10l_schema *schema = self->spelling->schema;
    int32_t *const wanted = step.results;
    const int32_t wanted_count = step.result_count;
    step.result_count = schema->result_count;
    step.results = c10i_new_items(reader, step.result_count, sizeof *step.results);
    c10i_operand *written = c10i_new_items(reader, step.result_count, sizeof *written);
    if (wanted_count != step.result_count)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "%s has %d results, not %d", schema->name,
                    step.result_count, wanted_count);
    for (int32_t i = 0; reader->status == C10L_OK && i < step.result_count; i++)
        step.results[i] = c10i_new_slot(reader, C10L_TAG_TENSOR);
    c10i_add_step(reader, step);
    for (int32_t i = 0; reader->status == C10L_OK && i < step.result_count; i++) {
        const int8_t position = self->spelling->targets[i];
        const c10i_operand target = self->arguments[position];
        const c10i_operand result = c10i_slot_operand(step.results[i]);
        if (schema->params[position].flags & C10L_PARAM_KEYWORD_ONLY)
            written[i] =
                c10i_add_call(reader, "delivered.out", (c10i_operand[]){result, target}, 2);
        else
            written[i] = c10i_add_call(reader, "copy_", (c10i_operand[]){target, result}, 2);
    }
    c10i_add_step(reader, (c10i_step){C10I_STEP_FORWARD, wanted_count, wanted_count,
                                      .operands = written, .results = wanted});
}

/* Adds the step, which has its results already. */
static void add_call(c10i_reader *reader, const c10i_scope *scope, call *self, c10i_step step) {
    const c10i_spelling *spelling = self->spelling;
    const c10l_schema *ours = spelling->op->schema;
    take_defaults(reader, self);
    if (reads_strides(spelling->schema))
        self->arguments[0] = with_recorded_strides(reader, scope, self->arguments[0]);

    step.op = spelling->op;
    step.operand_count = ours->param_count;
    step.operands = c10i_new_items(reader, ours->param_count, sizeof *step.operands);
    for (int32_t i = 0; step.operands && i < ours->param_count; i++) {
        const int8_t source = spelling->sources[i];
        const c10i_operand given = argument_for(reader, self, i);
        const int32_t length = source < 0 ? 0 : spelling->schema->params[source].length;
        step.operands[i] = c10i_fit_operand(reader, given, &ours->params[i], length ? length : 1);
        if (spelling->copied >> i & 1) {
            step.aliased |= (uint32_t)(ours->params[i].alias != 0) << i;
            step.written |= (uint32_t)((ours->params[i].flags & C10L_PARAM_WRITTEN) != 0) << i;
        } else if (source >= 0 && ours->params[i].type == C10L_TYPE_TENSOR) {
            step.aliased |= (spelling->aliased >> source & 1) << i;
            step.written |= (uint32_t)writes_to(self, &spelling->schema->params[source]) << i;
        }
    }
    if (spelling->targets[0] >= 0)
        add_step_and_write(reader, self, step);
    else
        c10i_add_step(reader, step);
}

static const char *name_of(c10i_reader *reader, const c10i_element *input) {
    return c10i_member(reader, input, "name", C10I_JSON_STRING)->string;
}

void c10i_read_call(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node,
                    const char *target) {
    const c10i_element *inputs = c10i_member(reader, node, "inputs", C10I_JSON_ARRAY);
    call self = {.spelling = resolve(reader, target)};
    for (int32_t i = 0; self.spelling && i < inputs->count; i++) {
        const c10i_element *input = &inputs->items[i];
        const c10i_operand operand = c10i_read_operand(reader, scope, c10i_find(input, "arg"));
        give(reader, &self, name_of(reader, input), operand);
    }
    c10i_step step = {.kind = C10I_STEP_CALL};
    c10i_read_results(reader, scope, node, &step);
    if (self.spelling)
        add_call(reader, scope, &self, step);
}

c10i_operand c10i_add_call(c10i_reader *reader, const char *name, const c10i_operand *operands,
                           int32_t count) {
    const c10l_op *op = c10l_op_find(name);
    c10i_operand all[C10L_MAX_PARAMS];
    c10i_fill_defaults(op, operands, count, all);
    return c10i_add_helper_step(reader, c10i_call_step(op), all, op->schema->param_count);
}

/* The base that "_NAME_base_index" gives to the argument NAME. Views of a base have other keys. */
static void give_base(c10i_reader *reader, call *self, const char *key, c10i_operand index,
                      const c10i_operand *bases) {
    const char *suffix = strstr(key, "_base_index");
    c10i_text name = {""};
    if (suffix && suffix > key)
        c10i_text_append(&name, "%.*s", (int)(suffix - key - 1), key + 1);
    if (position_of(self->spelling->schema, name.chars) < 0 || index.source != C10I_FROM_CONSTANT)
        c10i_note_lack(reader,
                       "a custom op that writes to a view or a list, in a decomposed graph");
    else if (index.value.tag == C10L_TAG_NONE)
        give(reader, self, name.chars, index);
    else if (index.value.tag == C10L_TAG_INT && index.value.integer >= 0 &&
             index.value.integer < bases->value.count)
        give(reader, self, name.chars, bases->items[index.value.integer]);
    else
        c10i_refuse(reader, C10L_ERROR_FORMAT, "'%.80s' is out of range", key);
}

/* Decomposition wraps a custom op that writes: it is to run on copies of the tensors in
 * "_all_bases", which follow its own results. */
void c10i_read_functionalized_call(c10i_reader *reader, const c10i_scope *scope,
                                   const c10i_element *node) {
    const c10i_element *inputs = c10i_member(reader, node, "inputs", C10I_JSON_ARRAY);
    const c10i_element *first = inputs->count ? c10i_find(inputs->items, "arg") : NULL;
    const char *target = c10i_member(reader, first, "as_operator", C10I_JSON_STRING)->string;
    c10i_operand bases = {0};
    for (int32_t i = 1; i < inputs->count; i++) {
        if (strcmp(name_of(reader, &inputs->items[i]), "_all_bases") == 0)
            bases = c10i_read_operand(reader, scope, c10i_find(&inputs->items[i], "arg"));
    }
    if (!c10i_starts_with(target, "torch.ops.") || bases.source != C10I_FROM_ITEMS)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "its op or its bases are missing");
    for (int32_t i = 0; i < bases.value.count; i++)
        bases.items[i] = c10i_add_call(reader, "clone", &bases.items[i], 1);

    const int32_t lack_count = reader->lack_count;
    call self = {.spelling = resolve(reader, target)};
    for (int32_t i = 1; self.spelling && i < inputs->count; i++) {
        const char *name = name_of(reader, &inputs->items[i]);
        const c10i_operand operand =
            c10i_read_operand(reader, scope, c10i_find(&inputs->items[i], "arg"));
        if (*name != '_')
            give(reader, &self, name, operand);
        else if (strcmp(name, "_all_bases") != 0)
            give_base(reader, &self, name, operand, &bases);
    }
    c10i_step step = {.kind = C10I_STEP_CALL};
    c10i_read_results(reader, scope, node, &step);
    step.result_count -= bases.value.count;
    if (step.result_count < 0)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "it has fewer outputs than bases");
    if (!self.spelling || reader->status != C10L_OK || reader->lack_count > lack_count)
        return;
    add_call(reader, scope, &self, step);
    c10i_add_step(reader, (c10i_step){C10I_STEP_FORWARD, bases.value.count, bases.value.count,
                                      .operands = bases.items,
                                      .results = step.results + step.result_count});
}

/* Decomposition wraps an op with an effect, such as the check of a factorization. The node's first
 * input and output are tokens that order the effects. Steps run in order, so a token is left
 * undefined. The op follows it, and then the op's arguments, named only if they are keywords. */
void c10i_read_effect(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node) {
    const c10i_element *inputs = c10i_member(reader, node, "inputs", C10I_JSON_ARRAY);
    const c10i_element *second = inputs->count > 1 ? c10i_find(&inputs->items[1], "arg") : NULL;
    const char *target = c10i_member(reader, second, "as_operator", C10I_JSON_STRING)->string;
    if (!c10i_starts_with(target, "torch.ops."))
        c10i_refuse(reader, C10L_ERROR_FORMAT, "its op is missing");
    call self = {.spelling = resolve(reader, target)};
    for (int32_t i = 0; self.spelling && i < inputs->count - 2; i++) {
        const c10l_schema *schema = self.spelling->schema;
        const c10i_element *input = &inputs->items[2 + i];
        const char *name = name_of(reader, input);
        give(reader, &self, *name || i >= schema->param_count ? name : schema->params[i].name,
             c10i_read_operand(reader, scope, c10i_find(input, "arg")));
    }
    c10i_step step = {.kind = C10I_STEP_CALL};
    c10i_read_results(reader, scope, node, &step);
    if (step.result_count == 0)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "its token is missing");
    if (reader->status != C10L_OK || !self.spelling)
        return;
    reader->graph->slots[*step.results++].is_defined = false;
    step.result_count--;
    add_call(reader, scope, &self, step);
}
