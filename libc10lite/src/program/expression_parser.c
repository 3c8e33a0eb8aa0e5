/* Reads the little Python in which a file has its sizes and guards, by precedence climbing:
 *
 *     Mul(Integer(4), Symbol('s39', positive=True))
 *     (1 + L['pair'][0].size()[1]) // 2 >= 2 */
#include "base/os_number.h"
#include "base/text.h"
#include "program/limits.h"
#include "program/reader.h"

#include <errno.h>

typedef struct parser {
    c10i_reader *reader;
    const char *next;
    int depth;
} parser;

static const char name_chars[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";

static void skip_spaces(parser *self) {
    self->next += strspn(self->next, " ");
}

static bool take(parser *self, const char *token) {
    skip_spaces(self);
    const bool matches = c10i_starts_with(self->next, token);
    self->next += matches ? strlen(token) : 0;
    return matches;
}

/* Adds to `text` the characters up to one of `ends`. */
static void take_until(parser *self, const char *ends, c10i_text *text) {
    const size_t length = strcspn(self->next, ends);
    c10i_text_append(text, "%.*s", (int)c10i_min((int64_t)length, sizeof text->chars), self->next);
    self->next += length;
}

static const c10i_expression *keep(c10i_reader *reader, c10i_expression expression) {
    c10i_expression *kept = c10i_new_items(reader, 1, sizeof *kept);
    if (kept)
        *kept = expression;
    return kept;
}

static const c10i_expression *number(c10i_reader *reader, c10l_value value) {
    return keep(reader, (c10i_expression){.term = C10I_TERM_NUMBER, .number = value});
}

static const c10i_expression *combine(parser *self, c10i_operator operation,
                                      const c10i_expression *const *operands) {
    c10i_expression result = {.term = C10I_TERM_OPERATION, .operation = operation};
    for (int i = 0; i < c10i_arity(operation); i++) {
        if (!operands[i] || operands[i]->depth >= C10I_MAX_EXPRESSION_DEPTH)
            return NULL;
        result.operands[i] = operands[i];
        result.depth = (int32_t)c10i_max(result.depth, operands[i]->depth + 1);
    }
    return operation == C10I_POS ? operands[0] : keep(self->reader, result);
}

static const c10i_expression *parse_number(parser *self) {
    char *integer_end;
    const char *real_end;
    errno = 0;
    const int64_t integer = strtoll(self->next, &integer_end, 10);
    const bool fits = errno == 0;
    const double real = c10i_parse_double(self->next, &real_end);
    if (real_end == self->next)
        return NULL;
    self->next = real_end;
    const bool is_whole = fits && integer_end == real_end;
    return number(self->reader, is_whole ? c10i_int_value(integer) : c10i_float_value(real));
}

static const c10i_expression *symbol(c10i_reader *reader, const char *name) {
    const c10i_element *range = c10i_find(reader->ranges, name);
    if (!range)
        return NULL;
    return keep(reader, (c10i_expression){.term = C10I_TERM_SYMBOL,
                                          .index = (int32_t)(range - reader->ranges->items),
                                          .name = c10i_keep_string(reader, name)});
}

/* The way to an input after the L, such as ['pair'][0].mask, as "pair.0.mask". */
static c10i_text parse_path(parser *self) {
    c10i_text path = {""};
    while (!c10i_starts_with(self->next, ".size()") && !c10i_starts_with(self->next, ".stride()")) {
        const char *dot = path.chars[0] ? "." : "";
        const char *ends = take(self, "['")  ? "'"
                           : take(self, "[") ? "]"
                           : take(self, ".") ? ".[ (),"
                                             : NULL;
        if (!ends)
            break;
        c10i_text_append(&path, "%s", dot);
        take_until(self, ends, &path);
        take(self, *ends == '\'' ? "']" : *ends == ']' ? "]" : "");
    }
    return path;
}

static int32_t input_at(const c10i_reader *reader, const char *path) {
    return c10i_index_named(reader->input_paths, reader->input_path_count, path);
}

/* The file's names for the items of *args have an underscore. Those of **kwargs have no prefix. */
static int32_t find_input(const c10i_reader *reader, c10i_text path) {
    int32_t index = input_at(reader, path.chars);
    char *dot = strchr(path.chars, '.');
    for (char *next = dot; index < 0 && next; next = strchr(next, '.')) {
        *next = '_';
        index = input_at(reader, path.chars);
        if (index < 0 && next == dot)
            index = input_at(reader, dot + 1);
    }
    return index;
}

static const c10i_expression *parse_input(parser *self) {
    const int32_t index = find_input(self->reader, parse_path(self));
    if (index < 0)
        return NULL;
    const c10l_port *port = &self->reader->graph->inputs[index].port;
    c10i_expression leaf = {.term = C10I_TERM_INPUT, .index = index, .name = port->name};
    if (port->tag != C10L_TAG_TENSOR)
        return keep(self->reader, leaf);
    leaf.term = take(self, ".size()[") ? C10I_TERM_SIZE : C10I_TERM_STRIDE;
    if (leaf.term == C10I_TERM_STRIDE && !take(self, ".stride()["))
        return NULL;
    char *end;
    const int64_t dim = strtoll(self->next, &end, 10);
    self->next = end;
    leaf.dim = (int32_t)dim;
    return dim >= 0 && dim < port->ndim && take(self, "]") ? keep(self->reader, leaf) : NULL;
}

static const c10i_expression *parse_conditional(parser *self);

/* Passes over the keyword arguments that SymPy gives a symbol or a float. */
static const c10i_expression *close_call(parser *self, const c10i_expression *result) {
    self->next += strcspn(self->next, "()");
    return take(self, ")") ? result : NULL;
}

/* An operator of two operands takes any number, from the left. */
static const c10i_expression *parse_call(parser *self, c10i_operator operation) {
    if (operation == C10I_NO_OPERATOR)
        return NULL;
    if (take(self, "'"))
        return close_call(self, parse_number(self));
    const c10i_expression *operands[C10I_MAX_ARITY] = {parse_conditional(self)};
    for (;;) {
        for (int i = 1; i < c10i_arity(operation); i++)
            operands[i] = take(self, ",") ? parse_conditional(self) : NULL;
        operands[0] = combine(self, operation, operands);
        if (!operands[0] || take(self, ")"))
            return operands[0];
        if (c10i_arity(operation) != 2)
            return NULL;
    }
}

static const c10i_expression *parse_at_level(parser *self, int level);

static const c10i_expression *parse_prefixed(parser *self, c10i_operator operation, int level) {
    const c10i_expression *operand = parse_at_level(self, level);
    if (operation == C10I_NEG && operand && operand->number.tag == C10L_TAG_INT &&
        operand->number.integer >= 0)
        return number(self->reader, c10i_int_value(-operand->number.integer));
    return combine(self, operation, &operand);
}

static const c10i_expression *parse_operand(parser *self) {
    if (take(self, "(")) {
        const c10i_expression *inner = parse_conditional(self);
        return take(self, ")") ? inner : NULL;
    }
    if (take(self, "-"))
        return parse_prefixed(self, C10I_NEG, C10I_LEVEL_SIGN);
    if (take(self, "not "))
        return parse_prefixed(self, C10I_NOT, C10I_LEVEL_NOT);
    if (*self->next >= '0' && *self->next <= '9')
        return parse_number(self);
    if (take(self, "True"))
        return number(self->reader, c10i_bool_value(true));
    if (take(self, "False"))
        return number(self->reader, c10i_bool_value(false));
    if (take(self, "Symbol('")) {
        c10i_text name = {""};
        take_until(self, "'", &name);
        return close_call(self, symbol(self->reader, name.chars));
    }
    const char *name = self->next;
    const size_t length = strspn(name, name_chars);
    self->next += length;
    if (length == 1 && *name == 'L')
        return parse_input(self);
    return take(self, "(") ? parse_call(self, c10i_operator_named(name, length)) : NULL;
}

static const c10i_infix *take_infix(parser *self, int level) {
    skip_spaces(self);
    const c10i_infix *infix = c10i_infixes;
    while (!c10i_starts_with(self->next, infix->text))
        infix++;
    return infix->text[0] && infix->level >= level && take(self, infix->text) ? infix : NULL;
}

static const c10i_expression *parse_at_level(parser *self, int level) {
    if (self->depth >= C10I_MAX_EXPRESSION_DEPTH)
        return NULL;
    self->depth++;
    const c10i_expression *operands[C10I_MAX_ARITY] = {parse_operand(self)};
    const c10i_expression *middle = NULL; /* the right side of the comparison just before */
    while (operands[0]) {
        const c10i_infix *infix = take_infix(self, level);
        if (!infix)
            break;
        const bool is_comparison = infix->operation >= C10I_EQ;
        operands[1] = parse_at_level(self, infix->level + (infix->operation != C10I_POW));
        /* As in Python, a < b < c is a < b and b < c. A leaf for b keeps the tree's size linear. */
        if (middle && is_comparison) {
            const c10i_expression *pair[C10I_MAX_ARITY] = {middle->depth ? NULL : middle,
                                                           operands[1]};
            pair[1] = combine(self, infix->operation, pair);
            pair[0] = operands[0];
            operands[0] = combine(self, C10I_AND, pair);
        } else {
            operands[0] = combine(self, infix->operation, operands);
        }
        middle = is_comparison ? operands[1] : NULL;
    }
    self->depth--;
    return operands[0];
}

static const c10i_expression *parse_conditional(parser *self) {
    const c10i_expression *chosen = parse_at_level(self, 0);
    if (!chosen || !take(self, "if "))
        return chosen;
    const c10i_expression *operands[] = {parse_at_level(self, 0), chosen, NULL};
    operands[2] = take(self, "else ") ? parse_at_level(self, 0) : NULL;
    return combine(self, C10I_IF_ELSE, operands);
}

const c10i_expression *c10i_parse_expression(c10i_reader *reader, const char *text) {
    parser self = {reader, text, 0};
    const c10i_expression *expression = parse_conditional(&self);
    skip_spaces(&self);
    return *self.next ? NULL : expression;
}

const c10i_expression *c10i_read_size(c10i_reader *reader, const c10i_element *size) {
    const c10i_element *fixed = c10i_find(size, "as_int");
    if (fixed && fixed->kind == C10I_JSON_INT)
        return number(reader, c10i_int_value(fixed->integer));
    const c10i_element *text = c10i_find(c10i_find(size, "as_expr"), "expr_str");
    if (reader->status != C10L_OK || !text || text->kind != C10I_JSON_STRING)
        return NULL;
    reader->size_text_bytes += (int64_t)strlen(text->string);
    const int64_t json_bytes = c10i_zip_find(reader->zip, "models/model.json")->bytes;
    if (reader->size_text_bytes > C10I_MAX_SIZE_TEXT_PER_JSON_BYTE * json_bytes)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "it uses long expressions for sizes too often");
    return c10i_parse_expression(reader, text->string);
}
