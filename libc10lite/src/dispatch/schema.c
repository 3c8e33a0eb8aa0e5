/* A recursive-descent parser of schemas. codegen/schema.py reads the same grammar at build time.
 *
 * schema  = NAME "::" NAME ["." NAME] "(" [item {"," item}] ")" "->" results
 * item    = "*" | type NAME ["=" default]
 * results = type [NAME] | "(" [type [NAME] {"," type [NAME]}] ")"
 * type    = NAME ["(" LETTER ["!"] ["->" "*"] ")" | "!"] ["?"] ["[" [NUMBER] "]" ["?"]]
 *
 * After the first error every step does nothing, so the status is checked once. */
#include "dispatch/schema.h"

#include "base/os_number.h"
#include "device/registry.h"
#include "dispatch/value.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SCHEMA_BYTES = 8192, MAX_DEFAULT_ITEMS = 64 };

typedef struct parsed_op {
    c10l_op op;
    c10l_schema schema;
    c10l_param params[C10L_MAX_PARAMS];
    c10l_param results[C10L_MAX_RESULTS];
    char strings[]; /* the text, then each name, which are all parts of it */
} parsed_op;

typedef struct parser {
    const char *text;
    const char *at;
    char *free_strings;
    c10l_status status;
} parser;

static void fail_at(parser *p, const char *where, const char *problem) {
    if (p->status != C10L_OK)
        return;
    /* A column counts characters, not bytes. */
    int column = 1;
    for (const char *byte = p->text; byte < where; byte++)
        column += (*byte & 0xC0) != 0x80;
    p->status = c10l_fail(C10L_ERROR_RUNTIME, "op_define: %s at column %d of '%s'", problem, column,
                          p->text);
}

static const char *skip_space(parser *p) {
    p->at += strspn(p->at, " \t\r\n");
    return p->at;
}

static bool take(parser *p, const char *token) {
    if (p->status != C10L_OK || strncmp(skip_space(p), token, strlen(token)) != 0)
        return false;
    p->at += strlen(token);
    return true;
}

static void expect(parser *p, const char *token) {
    if (take(p, token))
        return;
    char problem[32];
    snprintf(problem, sizeof problem, "expected '%s'", token);
    fail_at(p, p->at, problem);
}

static size_t name_length(parser *p) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    skip_space(p);
    return p->status != C10L_OK || (*p->at >= '0' && *p->at <= '9') ? 0 : strspn(p->at, letters);
}

static bool take_word(parser *p, const char *word) {
    return *skip_space(p) == *word && name_length(p) == strlen(word) && take(p, word);
}

/* Copies a name after `prefix`, onto the end of the last one if the prefix is not empty. */
static const char *read_name(parser *p, const char *prefix) {
    const size_t length = name_length(p);
    if (length == 0) {
        fail_at(p, p->at, "expected a name");
        return "";
    }
    char *name = p->free_strings - (*prefix != '\0');
    p->free_strings = name + 1 + sprintf(name, "%s%.*s", prefix, (int)length, p->at);
    p->at += length;
    return name;
}

static void read_base_type(parser *p, c10l_param *param) {
    static const struct {
        const char *word;
        c10l_type type;
        uint16_t flags;
    } types[] = {
        {"Tensor", C10L_TYPE_TENSOR},
        {"Scalar", C10L_TYPE_SCALAR},
        {"int", C10L_TYPE_INT},
        {"SymInt", C10L_TYPE_INT, C10L_PARAM_SYMBOLIC},
        {"float", C10L_TYPE_FLOAT},
        {"bool", C10L_TYPE_BOOL},
        {"str", C10L_TYPE_STRING},
        {"ScalarType", C10L_TYPE_DTYPE},
        {"Device", C10L_TYPE_DEVICE},
        {"Generator", C10L_TYPE_GENERATOR},
        {"MemoryFormat", C10L_TYPE_MEMORY_FORMAT},
        {"Layout", C10L_TYPE_LAYOUT},
        {"SymBool", C10L_TYPE_BOOL},
        {"DeviceIndex", C10L_TYPE_INT},
    };
    for (int i = 0; i < C10I_COUNT_OF(types); i++) {
        if (take_word(p, types[i].word)) {
            param->type = types[i].type;
            param->flags |= types[i].flags;
            return;
        }
    }
    fail_at(p, p->at,
            "expected a type (Tensor, Scalar, int, SymInt, float, bool, str, ScalarType, "
            "Device, MemoryFormat, Layout or Generator)");
}

static void read_alias(parser *p, c10l_param *param) {
    if (take(p, "(")) {
        if (name_length(p) == 1)
            param->alias = *p->at++;
        else
            fail_at(p, p->at, "expected one letter for the alias");
        param->flags |= take(p, "!") ? C10L_PARAM_WRITTEN : 0;
        if (take(p, "->")) /* PyTorch's mark of a tensor that the items of a list will alias */
            expect(p, "*");
        expect(p, ")");
    } else if (take(p, "!")) {
        param->flags |= C10L_PARAM_WRITTEN;
    }
}

static int64_t read_int(parser *p) {
    const char *start = skip_space(p);
    char *end;
    errno = 0;
    const int64_t value = strtoll(start, &end, 10);
    if (end == start || errno != 0 || (*end && strchr(".eE", *end)))
        fail_at(p, start, "expected an int of at most 64 bits");
    p->at = end;
    return value;
}

static void read_list_suffix(parser *p, c10l_param *param, const char *start) {
    const bool optional_items = param->flags & C10L_PARAM_OPTIONAL;
    if (param->type > C10L_TYPE_BOOL)
        fail_at(p, start, "but for Scalar[], a list must be of Tensor, int, SymInt, float or bool");
    if (optional_items && param->type != C10L_TYPE_TENSOR)
        fail_at(p, start, "only a list of Tensor can hold None");
    param->flags ^=
        C10L_PARAM_LIST | (optional_items ? C10L_PARAM_OPTIONAL | C10L_PARAM_OPTIONAL_ITEMS : 0);
    if (!take(p, "]")) {
        const char *digits = skip_space(p);
        const int64_t length = read_int(p);
        if (length < 1 || length > MAX_DEFAULT_ITEMS)
            fail_at(p, digits, "expected a length from 1 to 64");
        param->length = (uint8_t)length;
        expect(p, "]");
    }
    param->flags |= take(p, "?") ? C10L_PARAM_OPTIONAL : 0;
}

static void read_type(parser *p, c10l_param *param) {
    const char *start = skip_space(p);
    read_base_type(p, param);
    if (param->type == C10L_TYPE_TENSOR)
        read_alias(p, param);
    param->flags |= take(p, "?") ? C10L_PARAM_OPTIONAL : 0;
    if (take(p, "["))
        read_list_suffix(p, param, start);
}

static c10l_value read_float(parser *p) {
    const char *start = skip_space(p);
    const double value = c10i_parse_double(start, &p->at);
    if (p->at == start)
        fail_at(p, start, "expected a number");
    return (c10l_value){.tag = C10L_TAG_FLOAT, .real = value};
}

/* A number of the given type; a Scalar is whichever it looks like. */
static c10l_value read_number(parser *p, c10l_type type) {
    const bool may_be_bool = type == C10L_TYPE_BOOL || type == C10L_TYPE_SCALAR;
    const bool is_true = may_be_bool && take_word(p, "True");
    if (is_true || (may_be_bool && take_word(p, "False")))
        return (c10l_value){.tag = C10L_TAG_BOOL, .integer = is_true};
    if (type == C10L_TYPE_BOOL)
        fail_at(p, p->at, "expected True or False");
    if (type == C10L_TYPE_INT && take_word(p, "Mean")) /* the code of that reduction of a loss */
        return (c10l_value){.tag = C10L_TAG_INT, .integer = 1};
    const char *start = skip_space(p);
    const bool looks_whole = strchr(",) \t\r\n", start[strspn(start, "+-0123456789")]) != NULL;
    if (type == C10L_TYPE_FLOAT || (type == C10L_TYPE_SCALAR && !looks_whole))
        return read_float(p);
    return (c10l_value){.tag = C10L_TAG_INT, .integer = read_int(p)};
}

/* Stores the items' bits. As in PyTorch, `int[2] stride=1` repeats the one number. */
static c10l_value read_list(parser *p, const c10l_param *param, int64_t *items) {
    c10l_value list = {.tag = c10i_tag_of(param), .integers = items};
    const bool takes_items = param->type != C10L_TYPE_TENSOR && param->type != C10L_TYPE_SCALAR;
    if (param->length > 0 && takes_items && *skip_space(p) != '[') {
        for (const int64_t item = read_number(p, param->type).integer; list.count < param->length;)
            items[list.count++] = item;
        return list;
    }
    expect(p, "[");
    while (p->status == C10L_OK && !take(p, "]")) {
        if (list.count > 0)
            expect(p, ",");
        if (!takes_items || list.count == MAX_DEFAULT_ITEMS)
            fail_at(p, p->at, "expected ']'");
        else
            items[list.count++] = read_number(p, param->type).integer;
    }
    return list;
}

static const char *read_string(parser *p) {
    const char quote = *skip_space(p);
    if (quote != '"' && quote != '\'') {
        fail_at(p, p->at, "expected a string in quotes");
        return "";
    }
    char *string = p->free_strings;
    const char *from = p->at + 1;
    for (; *from && *from != quote; from++) {
        const bool is_escape = from[0] == '\\' && from[1];
        from += is_escape;
        *p->free_strings++ = is_escape && *from == 'n'   ? '\n'
                             : is_escape && *from == 't' ? '\t'
                                                         : *from;
    }
    *p->free_strings++ = '\0';
    if (*from != quote)
        fail_at(p, p->at, "the string has no end");
    p->at = from + (*from == quote);
    return string;
}

/* PyTorch prints a default dtype, memory format or layout as its own number for it. */
static bool take_number(parser *p, int number) {
    char digits[4];
    const int length = snprintf(digits, sizeof digits, "%d", number);
    return strspn(skip_space(p), "0123456789") == (size_t)length && take(p, digits);
}

static c10l_value read_memory_format(parser *p) {
    static const struct {
        const char *word;
        c10l_memory_format format;
    } by_number[] = {
        {"contiguous_format", C10L_CONTIGUOUS_FORMAT},
        {"preserve_format", C10L_PRESERVE_FORMAT},
        {"channels_last", C10L_CHANNELS_LAST},
        {"channels_last_3d", C10L_CHANNELS_LAST_3D},
    };
    for (int i = 0; i < C10I_COUNT_OF(by_number); i++) {
        if (take_word(p, by_number[i].word) || take_number(p, i))
            return (c10l_value){.tag = C10L_TAG_MEMORY_FORMAT, .integer = by_number[i].format};
    }
    fail_at(p, p->at, "expected a memory format such as contiguous_format");
    return (c10l_value){0};
}

static c10l_value read_dtype(parser *p) {
    static const c10l_dtype by_number[] = {
        C10L_UINT8,   C10L_INT8,    C10L_INT16,     C10L_INT32,     C10L_INT64,      C10L_FLOAT16,
        C10L_FLOAT32, C10L_FLOAT64, C10L_COMPLEX32, C10L_COMPLEX64, C10L_COMPLEX128, C10L_BOOL,
    };
    for (int i = 0; i < C10I_COUNT_OF(by_number); i++) {
        if (take_number(p, i))
            return (c10l_value){.tag = C10L_TAG_DTYPE, .integer = by_number[i]};
    }
    static const char *const other_names[C10L_KNOWN_DTYPE_COUNT] = {
        [C10L_INT16] = "short",  [C10L_INT32] = "int",     [C10L_INT64] = "long",
        [C10L_FLOAT16] = "half", [C10L_FLOAT32] = "float", [C10L_FLOAT64] = "double",
    };
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        if (take_word(p, c10l_dtype_name(dtype)) ||
            (other_names[dtype] && take_word(p, other_names[dtype])))
            return (c10l_value){.tag = C10L_TAG_DTYPE, .integer = dtype};
    }
    fail_at(p, p->at, "expected a dtype such as float32");
    return (c10l_value){0};
}

static c10l_value read_device(parser *p) {
    const char *start = skip_space(p);
    const char *name = read_string(p);
    const c10l_device device = p->status == C10L_OK ? c10l_device_parse(name) : C10L_CPU;
    if (device == C10L_DEVICE_INVALID)
        fail_at(p, start, "expected a device such as 'cpu'");
    return (c10l_value){.tag = C10L_TAG_DEVICE, .integer = device};
}

/* The value borrows `items`. */
static c10l_value read_default(parser *p, const c10l_param *param, int64_t *items) {
    const char *start = skip_space(p);
    if (take_word(p, "None")) {
        if (!(param->flags & C10L_PARAM_OPTIONAL))
            fail_at(p, start, "only an optional parameter can default to None");
        return (c10l_value){0};
    }
    if (param->flags & C10L_PARAM_LIST)
        return read_list(p, param, items);
    switch (param->type) {
    case C10L_TYPE_TENSOR:
    case C10L_TYPE_GENERATOR:
        fail_at(p, start, "a Tensor or a Generator can default to None only");
        return (c10l_value){0};
    case C10L_TYPE_STRING:
        return (c10l_value){.tag = C10L_TAG_STRING, .string = read_string(p)};
    case C10L_TYPE_DTYPE:
        return read_dtype(p);
    case C10L_TYPE_DEVICE:
        return read_device(p);
    case C10L_TYPE_MEMORY_FORMAT:
        return read_memory_format(p);
    case C10L_TYPE_LAYOUT:
        if (!take_word(p, "strided") && !take_number(p, 0))
            fail_at(p, start, "expected the layout strided");
        return (c10l_value){.tag = C10L_TAG_LAYOUT, .integer = C10L_STRIDED};
    default:
        return read_number(p, param->type);
    }
}

static void read_param(parser *p, parsed_op *op, bool keyword_only) {
    c10l_param *param = &op->params[op->schema.param_count++];
    param->flags = keyword_only ? C10L_PARAM_KEYWORD_ONLY : 0;
    read_type(p, param);
    const char *name_start = skip_space(p);
    param->name = read_name(p, "");
    for (const c10l_param *earlier = op->params; earlier < param; earlier++) {
        if (strcmp(earlier->name, param->name) == 0)
            fail_at(p, name_start, "a second parameter has this name");
    }
    if (take(p, "=")) {
        int64_t items[MAX_DEFAULT_ITEMS];
        const c10l_value value = read_default(p, param, items);
        param->flags |= C10L_PARAM_HAS_DEFAULT;
        if (p->status == C10L_OK)
            p->status = c10l_value_copy(&param->default_value, &value);
    } else if (!keyword_only && param > op->params && (param[-1].flags & C10L_PARAM_HAS_DEFAULT)) {
        fail_at(p, name_start, "a parameter with no default follows one that has one");
    }
}

static void read_params(parser *p, parsed_op *op) {
    expect(p, "(");
    bool keyword_only = false;
    for (bool first = true; p->status == C10L_OK && !take(p, ")"); first = false) {
        if (!first && !take(p, ","))
            fail_at(p, p->at, "expected ',' or ')'");
        if (!keyword_only && take(p, "*")) {
            keyword_only = true;
            expect(p, ",");
        }
        if (op->schema.param_count == C10L_MAX_PARAMS)
            fail_at(p, skip_space(p), "there are more than 32 parameters");
        else
            read_param(p, op, keyword_only);
    }
}

static bool has_written_tensor(const parsed_op *op, char alias) {
    for (int32_t i = 0; i < op->schema.param_count; i++) {
        const c10l_param *param = &op->params[i];
        if (alias && param->alias == alias &&
            (param->flags & (C10L_PARAM_WRITTEN | C10L_PARAM_LIST)) == C10L_PARAM_WRITTEN)
            return true;
    }
    return false;
}

static void read_result(parser *p, parsed_op *op) {
    const char *start = skip_space(p);
    if (op->schema.result_count == C10L_MAX_RESULTS) {
        fail_at(p, start, "there are more than 8 results");
        return;
    }
    c10l_param *result = &op->results[op->schema.result_count++];
    read_type(p, result);
    result->name = name_length(p) > 0 ? read_name(p, "") : "";
    if ((result->flags & C10L_PARAM_WRITTEN) &&
        ((result->flags & C10L_PARAM_LIST) || !has_written_tensor(op, result->alias)))
        fail_at(p, start, "a result marked (a!) must be a Tensor parameter that is marked so");
}

static void read_schema(parser *p, parsed_op *op, bool may_be_aten) {
    const char *start = skip_space(p);
    op->schema.name = read_name(p, "");
    if (!may_be_aten && strcmp(op->schema.name, "aten") == 0)
        fail_at(p, start, "the namespace 'aten' is kept for built-in ops");
    if (!take(p, "::"))
        fail_at(p, p->at, "expected '::', as in 'namespace::name'");
    read_name(p, "::");
    if (take(p, ".")) {
        const char *overload = skip_space(p);
        if (strcmp(read_name(p, "."), ".default") == 0)
            fail_at(p, overload, "'default' stands for no overload name, so leave it out");
    }
    read_params(p, op);
    expect(p, "->");
    if (!take(p, "(")) {
        read_result(p, op);
    } else if (!take(p, ")")) {
        do
            read_result(p, op);
        while (take(p, ","));
        expect(p, ")");
    }
    if (*skip_space(p) != '\0')
        fail_at(p, p->at, "expected the end");
}

static c10l_op *parse(const char *text, bool may_be_aten) {
    if (!text) {
        c10i_null_argument("op_define", "schema");
        return NULL;
    }
    const size_t size = strnlen(text, MAX_SCHEMA_BYTES) + 1;
    if (size > MAX_SCHEMA_BYTES)
        return c10i_fail_null(C10L_ERROR_VALUE, "op_define: a schema must be under %d bytes",
                              MAX_SCHEMA_BYTES);
    parsed_op *op = c10i_calloc(1, sizeof *op + 2 * size);
    if (!op)
        return NULL;
    op->schema = (c10l_schema){
        .text = memcpy(op->strings, text, size), .params = op->params, .results = op->results};
    op->op.schema = &op->schema;

    parser p = {.text = text, .at = text, .free_strings = op->strings + size};
    read_schema(&p, op, may_be_aten);
    op->op.short_name = op->schema.name;
    if (p.status == C10L_OK)
        return &op->op;
    c10i_free_parsed_op(&op->op);
    return NULL;
}

c10l_op *c10i_parse_schema(const char *text) {
    return parse(text, false);
}

c10l_op *c10i_parse_aten_schema(const char *text) {
    return parse(text, true);
}

void c10i_free_parsed_op(c10l_op *op) {
    parsed_op *parsed = (parsed_op *)op;
    for (int32_t i = 0; parsed && i < parsed->schema.param_count; i++)
        c10l_value_clear(&parsed->params[i].default_value);
    free(parsed);
}
