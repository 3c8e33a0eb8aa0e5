/* The state of one load, and what its parts, the files named read_*, offer each other.
 *
 * After a failure every function does nothing and gives an empty result, so `status` is checked
 * only before a result is used as an index or a pointer. */
#pragma once

#include "io/zip.h"
#include "ops/aten/spelling.h"
#include "program/document.h"
#include "program/graph.h"

/* The file's number for the only layout that we have. */
enum { C10I_STRIDED_CODE = 7 };

typedef struct c10i_reader {
    c10l_status status;
    c10i_graph *graph;
    c10i_arena scratch; /* for what dies with the load, such as the documents */
    const c10i_zip *zip;
    const c10i_element *ranges; /* an object with a member for each symbol */
    c10i_name *input_paths;     /* the names by which guards know the inputs */
    int32_t input_path_count;
    bool was_on_cpu; /* when it was exported */

    const char *node; /* the name of the one that is being read, or NULL */
    c10i_step *steps; /* those so far of the blocks that are open */
    size_t step_count, step_capacity, slot_capacity;
    int32_t node_count, region_depth;
    int64_t size_text_bytes; /* of the expressions for sizes that were read so far */

    struct c10i_resolved *resolved; /* the targets that were found */
    struct c10i_lack *lacks;        /* and those that were not */
    int32_t lack_count;
} c10i_reader;

/* --- reader.c --- */

void c10i_refuse(c10i_reader *reader, c10l_status status, const char *format, ...) C10L_PRINTF(3);

/* Notes the pending error if `result` is NULL, and returns `result`. */
void *c10i_checked(c10i_reader *reader, void *result);

/* These three allocate in the graph's arena. */
void *c10i_new_items(c10i_reader *reader, int64_t count, size_t item_size);
const char *c10i_keep_string(c10i_reader *reader, const char *text);
const char *c10i_keep_text(c10i_reader *reader, c10i_builder *text); /* and empties it */

/* `element`, which may be NULL, if it is of that kind. `what` names it in the error. */
const c10i_element *c10i_expect(c10i_reader *reader, const c10i_element *element,
                                c10i_json_kind kind, const char *what);

static inline const c10i_element *c10i_member(c10i_reader *reader, const c10i_element *object,
                                              const char *key, c10i_json_kind kind) {
    return c10i_expect(reader, c10i_find(object, key), kind, key);
}

/* The only member of an object, as the format writes a union. Its key tells the case. */
const c10i_element *c10i_variant(c10i_reader *reader, const c10i_element *object);

static inline bool c10i_is_case(const c10i_element *variant, const char *key) {
    return strcmp(variant->key, key) == 0;
}

static inline bool c10i_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Parses a member of the archive. */
const c10i_element *c10i_read_document(c10i_reader *reader, const char *name);

c10l_dtype c10i_read_dtype(c10i_reader *reader, const c10i_element *code);

/* Whether a tensor's metadata, which may be NULL, names no other device. */
bool c10i_is_on_cpu(const c10i_element *metadata);

/* --- expression_parser.c --- */

/* From Python's notation or SymPy's. NULL, which is no failure, for a text that we cannot follow.
 */
const c10i_expression *c10i_parse_expression(c10i_reader *reader, const char *text);

/* From a size in a value's metadata: a number or such a text. */
const c10i_expression *c10i_read_size(c10i_reader *reader, const c10i_element *size);

/* --- read_block.c --- */

enum { C10I_VALUE_TABLES = 4 };

/* The names of one graph of the file. A value's place in these tables gives its slot. */
typedef struct c10i_scope {
    const c10i_element *tables[C10I_VALUE_TABLES]; /* of tensors, ints, bools and floats */
    int32_t first_slots[C10I_VALUE_TABLES];
    const c10i_element *source;
    c10i_graph_block *block;
    size_t first_step;
} c10i_scope;

/* Reads a graph's inputs, then its nodes. Closing adds the step that forwards the outputs. */
void c10i_open_block(c10i_reader *reader, c10i_scope *scope, const c10i_element *source);
void c10i_read_nodes(c10i_reader *reader, const c10i_scope *scope);
void c10i_close_block(c10i_reader *reader, const c10i_scope *scope, c10i_operand *outputs,
                      int32_t count);

/* A slot that has a name must be defined before its use. */
int32_t c10i_slot_named(c10i_reader *reader, const c10i_scope *scope, const char *name);
const c10i_element *c10i_metadata_of(const c10i_scope *scope, int32_t slot);
int32_t c10i_new_slot(c10i_reader *reader, c10l_tag tag);

void c10i_add_step(c10i_reader *reader, c10i_step step);

/* Adds a step on a copy of `operands`, with one new slot for its result, which it returns. */
c10i_operand c10i_add_helper_step(c10i_reader *reader, c10i_step step, const c10i_operand *operands,
                                  int32_t count);

/* Defines the slots of a node's outputs, as the step's results. */
void c10i_read_results(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node,
                       c10i_step *step);

/* Records something that we cannot run. The load goes on, to list them all. */
void c10i_note_lack(c10i_reader *reader, const char *name);
void c10i_refuse_if_lacking(c10i_reader *reader);

/* --- read_operand.c --- */

/* An argument as the file has it. A list is left as its items. */
c10i_operand c10i_read_operand(c10i_reader *reader, const c10i_scope *scope,
                               const c10i_element *argument);

/* Converts it to what a parameter takes. A single int stands for `repeats` items of a list. */
c10i_operand c10i_fit_operand(c10i_reader *reader, c10i_operand operand, const c10l_param *param,
                              int32_t repeats);

/* --- read_call.c, read_region.c --- */

void c10i_read_call(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node,
                    const char *target);
void c10i_read_functionalized_call(c10i_reader *reader, const c10i_scope *scope,
                                   const c10i_element *node);
void c10i_read_effect(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node);
void c10i_read_region(c10i_reader *reader, const c10i_scope *scope, const c10i_element *node,
                      const char *target);

/* Adds a call of a built-in op of ours, whose other arguments take their defaults. */
c10i_operand c10i_add_call(c10i_reader *reader, const char *name, const c10i_operand *operands,
                           int32_t count);

/* --- read_ports.c --- */

/* Fills in all of an input but its name and slot. */
void c10i_read_input(c10i_reader *reader, const c10i_scope *scope, c10i_graph_input *input);
void c10i_read_output(c10i_reader *reader, const c10i_scope *scope, int32_t slot, c10l_port *port);

/* The way to each of a tree's `count` leaves, such as "logits" or "states.0", in the scratch arena.
 * With `arguments`, the tree is a call's, and those are the names of its first level. */
const char **c10i_read_leaf_paths(c10i_reader *reader, const char *tree, int32_t count,
                                  const c10l_nesting *arguments);

/* --- read_signature.c, read_weights.c --- */

/* Reads all of the graph from the top of model.json. */
void c10i_read_model(c10i_reader *reader, const c10i_element *model);

/* Fills `tensors` with a reference for each of the graph's weights, which lie in the archive. */
void c10i_read_weights(c10i_reader *reader, c10l_tensor **tensors, bool trainable, bool read_only,
                       void *owner);
