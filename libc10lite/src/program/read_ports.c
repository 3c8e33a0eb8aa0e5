/* Reads what a caller needs to know of the inputs and outputs: their names, dtypes and sizes. */
#include "base/text.h"
#include "program/reader.h"

/* PyTorch assumes at least 2 of every size that varies, and then runs with 0 and 1 all the same. */
enum { ASSUMED_MIN = 2 };

/* A limit of the expression, from that of its symbol. */
static int64_t limit_of(const c10i_reader *reader, c10i_linear form, const char *key,
                        int64_t otherwise) {
    const c10i_element *limit = c10i_find(&reader->ranges->items[form.symbol->index], key);
    int64_t value;
    if (!limit || limit->kind != C10I_JSON_INT || limit->integer >= INT64_MAX - 1 ||
        __builtin_mul_overflow(limit->integer, form.scale, &value) ||
        __builtin_add_overflow(value, form.offset, &value))
        return otherwise;
    return value;
}

static c10i_size_rule read_rule(c10i_reader *reader, const c10i_expression *expression,
                                int64_t least, c10l_port_size *size) {
    c10i_size_rule rule = {.expression = expression, .size = size};
    *size = (c10l_port_size){.text = "?", .min = least, .max = INT64_MAX};
    if (!expression)
        return rule;
    c10i_builder text = {0};
    c10i_append_expression(&text, expression);
    size->text = c10i_keep_text(reader, &text);
    rule.form = c10i_linear_form(expression);
    if (expression->number.tag == C10L_TAG_INT) {
        size->min = size->max = expression->number.integer;
    } else if (rule.form.symbol) {
        const int64_t min = limit_of(reader, rule.form, "min_val", least);
        size->min = min > ASSUMED_MIN ? min : least;
        size->max = limit_of(reader, rule.form, "max_val", INT64_MAX);
    }
    return rule;
}

static int64_t example_of(const c10i_element *recorded, const c10l_port_size *size) {
    const c10i_element *hint =
        c10i_find(c10i_find(c10i_find(recorded, "as_expr"), "hint"), "as_int");
    return hint && hint->kind == C10I_JSON_INT ? hint->integer : size->min;
}

/* A number has one rule, for its value. */
static const c10i_size_rule *read_port(c10i_reader *reader, const c10i_scope *scope, int32_t slot,
                                       c10l_port *port) {
    const c10i_slot *facts = &reader->graph->slots[slot];
    const c10i_element *metadata = c10i_metadata_of(scope, slot);
    const c10i_element *listed = NULL;
    port->tag = facts->tag;
    if (port->tag == C10L_TAG_TENSOR) {
        port->dtype = c10i_read_dtype(reader, c10i_find(metadata, "dtype"));
        listed = c10i_member(reader, metadata, "sizes", C10I_JSON_ARRAY);
        port->ndim = listed->count;
    } else {
        port->dtype = port->tag == C10L_TAG_INT    ? C10L_INT64
                      : port->tag == C10L_TAG_BOOL ? C10L_BOOL
                                                   : C10L_FLOAT64;
    }
    if (port->ndim > C10L_MAX_DIMS)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "'%.80s' has more than %d dimensions", port->name,
                    C10L_MAX_DIMS);
    c10l_port_size *sizes = c10i_new_items(reader, port->ndim + 1, sizeof *sizes);
    c10i_size_rule *rules = c10i_new_items(reader, port->ndim + 1, sizeof *rules);
    if (!rules)
        return NULL;
    port->sizes = sizes;
    if (!listed) {
        rules[0] = read_rule(reader, facts->expression, INT64_MIN, sizes);
        sizes->example = example_of(metadata, sizes);
    }
    for (int32_t d = 0; listed && d < listed->count; d++) {
        rules[d] = read_rule(reader, c10i_read_size(reader, &listed->items[d]), 0, &sizes[d]);
        sizes[d].example = example_of(&listed->items[d], &sizes[d]);
    }
    return rules;
}

void c10i_read_input(c10i_reader *reader, const c10i_scope *scope, c10i_graph_input *input) {
    input->rules = read_port(reader, scope, input->slot, &input->port);
    input->rule_count = input->port.tag == C10L_TAG_INT ? 1 : (int32_t)input->port.ndim;
    input->is_on_cpu = !reader->was_on_cpu && c10i_is_on_cpu(c10i_metadata_of(scope, input->slot));
}

void c10i_read_output(c10i_reader *reader, const c10i_scope *scope, int32_t slot, c10l_port *port) {
    read_port(reader, scope, slot, port);
}

typedef struct walk {
    c10i_reader *reader;
    const char **paths;
    int32_t count, capacity;
} walk;

static const c10i_element *parse_nested(c10i_reader *reader, const char *text) {
    if (reader->status != C10L_OK)
        return NULL;
    return c10i_checked(reader,
                        (void *)c10i_parse_document(&reader->scratch, text, (int64_t)strlen(text)));
}

/* A mapping's context is its keys, as an array or as the JSON of one. Other contexts are no JSON.
 */
static const c10i_element *keys_of(c10i_reader *reader, const c10i_element *tree) {
    const c10i_element *context = c10i_find(tree, "context");
    if (context && context->kind == C10I_JSON_STRING && c10i_starts_with(context->string, "[\""))
        context = parse_nested(reader, context->string);
    return context && context->kind == C10I_JSON_ARRAY ? context : NULL;
}

/* `names` stand for the positions of the tree's children. */
static void visit(walk *self, const c10i_element *tree, const c10i_text *path,
                  const c10l_nesting *names) {
    c10i_reader *reader = self->reader;
    const c10i_element *type = c10i_find(tree, "type");
    if (type && type->kind == C10I_JSON_NULL) {
        const size_t bytes = strlen(path->chars) + 1;
        if (self->count++ < self->capacity)
            self->paths[self->count - 1] =
                c10i_checked(reader, c10i_arena_copy(&reader->scratch, path->chars, bytes, 1));
        return;
    }
    const c10i_element *children = c10i_member(reader, tree, "children_spec", C10I_JSON_ARRAY);
    const c10i_element *keys = keys_of(reader, tree);
    for (int32_t i = 0; i < children->count && reader->status == C10L_OK; i++) {
        c10i_text longer = *path;
        const char *dot = longer.chars[0] ? "." : "";
        if (keys && i < keys->count && keys->items[i].kind == C10I_JSON_STRING)
            c10i_text_append(&longer, "%s%.80s", dot, keys->items[i].string);
        else if (names && i < names->name_count)
            c10i_text_append(&longer, "%.80s", names->names[i]);
        else
            c10i_text_append(&longer, "%s%d", dot, i);
        visit(self, &children->items[i], &longer, NULL);
    }
}

const char **c10i_read_leaf_paths(c10i_reader *reader, const char *tree, int32_t count,
                                  const c10l_nesting *arguments) {
    const c10i_element *pair =
        c10i_expect(reader, parse_nested(reader, tree), C10I_JSON_ARRAY, "tree");
    const c10i_element *root = pair->count == 2 ? &pair->items[1] : NULL;
    walk self = {reader, .capacity = count};
    self.paths =
        c10i_checked(reader, c10i_arena_new(&reader->scratch, (size_t)count, sizeof(char *)));
    if (!self.paths)
        return NULL;
    const c10i_text top = {""};
    const c10i_element *parts = c10i_member(reader, root, "children_spec", C10I_JSON_ARRAY);
    for (int32_t i = 0; arguments && i < parts->count;
         i++) /* the positional ones, then the keywords */
        visit(&self, &parts->items[i], &top, i == 0 ? arguments : NULL);
    if (!arguments)
        visit(&self, root, &top, NULL);
    if (self.count != count)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "the %s are %d, but their tree has %d leaves",
                    arguments ? "inputs" : "outputs", count, self.count);
    return reader->status == C10L_OK ? self.paths : NULL;
}
