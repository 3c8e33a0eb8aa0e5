/* Finds the op for a name of ATen: by a line of the tables, or by a schema that is ATen's as it is.
 */
#include "ops/aten/spelling.h"

#include "base/error.h"
#include "dispatch/schema.h"
#include "ops/aten/lines.h"
#include "ops/core/builtin.h"

#include <stdlib.h>

static const char prefix[] = "aten::";

static void finalize(void *object) {
    c10i_free_parsed_op(((c10i_spelling *)object)->parsed);
}

static const c10i_class spelling_class = {finalize};

static int compare_with_line(const void *name, const void *line) {
    return strcmp(name, c10i_aten_text + ((const c10i_aten_line *)line)->name);
}

static c10l_op *parse_schema_of(const c10i_aten_line *line) {
    char text[C10I_MAX_ATEN_SCHEMA_BYTES];
    char *end = stpcpy(stpcpy(text, prefix), c10i_aten_text + line->name);
    for (const uint16_t *word = c10i_aten_words + line->words; *word; word++)
        end = stpcpy(end, c10i_aten_text + *word);
    return c10i_parse_aten_schema(text);
}

static bool is_aliased_by_a_result(const c10l_schema *schema, int32_t index) {
    const char alias = schema->params[index].alias;
    for (int32_t i = 0; alias && i < schema->result_count; i++) {
        if (schema->results[i].alias == alias)
            return true;
    }
    return false;
}

static uint32_t find_aliased(const c10i_spelling *spelling, uint32_t unmarked) {
    uint32_t aliased = 0;
    for (int32_t i = 0; i < spelling->schema->param_count; i++)
        aliased |= (uint32_t)is_aliased_by_a_result(spelling->schema, i) << i;
    const c10l_schema *ours = spelling->op->schema;
    for (int32_t i = 0; i < ours->param_count; i++) {
        const bool is_argument = spelling->sources[i] >= 0 && !(spelling->copied >> i & 1);
        if (is_argument && ((unmarked >> i & 1) || is_aliased_by_a_result(ours, i)))
            aliased |= 1U << spelling->sources[i];
    }
    return aliased;
}

static bool is_written(const c10l_param *param) {
    return param->flags & C10L_PARAM_WRITTEN;
}

/* A view stands for ATen's write of that view, as for detach_: a graph goes on with the result. */
static void find_missing_form(c10i_spelling *spelling) {
    const c10l_schema *theirs = spelling->schema, *ours = spelling->op->schema;
    uint32_t served = 0;
    for (int32_t i = 0; i < ours->param_count; i++) {
        const int8_t source = spelling->sources[i];
        if (source < 0)
            continue;
        const bool must_write = is_written(&theirs->params[source]);
        if (must_write ? !ours->params[i].alias : is_written(&ours->params[i]))
            spelling->copied |= 1U << i;
        else
            served |= 1U << source;
    }
    for (int32_t i = 0; i < theirs->param_count; i++) {
        for (int32_t r = 0; r < theirs->result_count && !(served >> i & 1); r++) {
            if (is_written(&theirs->params[i]) &&
                theirs->params[i].alias == theirs->results[r].alias)
                spelling->targets[r] = (int8_t)i;
        }
    }
}

static c10i_spelling *new_spelling(const c10l_op *op) {
    c10i_spelling *spelling = c10i_object_new_zeroed(&spelling_class, sizeof *spelling);
    if (spelling) {
        spelling->op = op;
        memset(spelling->targets, -1, sizeof spelling->targets);
    }
    return spelling;
}

static c10i_spelling *spell_by_line(const c10i_aten_line *line) {
    c10i_spelling *spelling = new_spelling(&c10i_ops[line->op]);
    if (!spelling || !(spelling->parsed = parse_schema_of(line))) {
        c10l_release(spelling);
        return NULL;
    }
    spelling->schema = spelling->parsed->schema;
    for (int32_t i = 0; i < spelling->op->schema->param_count; i++) {
        const int8_t source = c10i_aten_sources[line->sources + i];
        spelling->sources[i] = (int8_t)c10i_max(source, -1);
        if (source < 0)
            spelling->constants[i] = c10i_aten_constants[-1 - source];
    }
    find_missing_form(spelling);
    spelling->aliased = find_aliased(spelling, c10i_aten_op_traits[line->op].shares);
    return spelling;
}

static c10i_spelling *spell_as_it_is(const c10l_op *op, uint32_t unmarked) {
    c10i_spelling *spelling = new_spelling(op);
    if (!spelling)
        return NULL;
    spelling->schema = op->schema;
    for (int32_t i = 0; i < op->schema->param_count; i++)
        spelling->sources[i] = (int8_t)i;
    spelling->aliased = find_aliased(spelling, unmarked);
    return spelling;
}

static const c10l_op *find_defined(const char *name) {
    const c10l_op *op = NULL;
    do
        op = c10i_op_named_after(name, op);
    while (op && !(c10l_op_is_defined(op) && strcmp(op->schema->name, name) == 0));
    return op;
}

/* Every mixture of experts that transformers exports in float32 calls this in place of ATen's
 * _grouped_mm. The parameters of that which it lacks are None. */
#define GROUPED_MM_FALLBACK "transformers::grouped_mm_fallback"

static c10i_spelling *spell_grouped_mm_fallback(void) {
    static const char schema[] =
        GROUPED_MM_FALLBACK "(Tensor input, Tensor weight, Tensor offs) -> Tensor";
    c10i_spelling *spelling = spell_as_it_is(find_defined("aten::_grouped_mm"), 0);
    if (!spelling || !(spelling->parsed = c10i_parse_aten_schema(schema))) {
        c10l_release(spelling);
        return NULL;
    }
    spelling->schema = spelling->parsed->schema;
    for (int32_t i = spelling->schema->param_count; i < spelling->op->schema->param_count; i++)
        spelling->sources[i] = -1;
    return spelling;
}

c10i_spelling *c10i_spelling_find(const char *name) {
    const c10l_op *op = find_defined(name);
    if (strncmp(name, prefix, strlen(prefix)) == 0) {
        if (op && c10i_aten_op_traits[op - c10i_ops].is_aten)
            return spell_as_it_is(op, c10i_aten_op_traits[op - c10i_ops].shares);
        const c10i_aten_line *line =
            bsearch(name + strlen(prefix), c10i_aten_lines, (size_t)c10i_aten_line_count,
                    sizeof *line, compare_with_line);
        if (line)
            return spell_by_line(line);
    } else if (op) {
        return spell_as_it_is(op, 0);
    } else if (strcmp(name, GROUPED_MM_FALLBACK) == 0) {
        return spell_grouped_mm_fallback();
    }
    return c10i_fail_null(C10L_ERROR_NOT_IMPLEMENTED, "there is no op named '%s'", name);
}
