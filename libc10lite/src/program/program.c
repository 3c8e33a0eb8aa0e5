/* The public calls on a program. */
#include "program/program.h"

#include "base/os_file.h"
#include "device/registry.h"
#include "io/file_errors.h"
#include "io/safetensors_header.h"

#include <inttypes.h>

void c10i_release_all(c10l_tensor **tensors, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        c10l_release(tensors[i]);
}

static void finalize_program(void *object) {
    c10l_program *program = object;
    c10i_release_all(program->weights, program->graph->weight_count);
    c10l_release(program->plan);
    c10l_release(program->graph);
}

c10l_program *c10i_program_new(c10i_graph *graph, c10l_device device, c10l_passes skipped_passes) {
    static const c10i_class program_class = {.finalize = finalize_program};
    const size_t bytes = sizeof(c10l_program) + (size_t)graph->weight_count * sizeof(c10l_tensor *);
    c10l_program *program = c10i_object_new_zeroed(&program_class, bytes);
    if (program) {
        program->graph = c10l_retain(graph);
        program->device = device;
        program->skipped_passes = skipped_passes;
    }
    return program;
}

/* 0 to keep the weights as they are, and -1 for an unknown format. */
static int bits_named(const char *format) {
    return !format ? 0 : strcmp(format, "int8") == 0 ? 8 : strcmp(format, "int4") == 0 ? 4 : -1;
}

/* A caller's struct may be shorter than ours. */
static c10l_status take_options(const char *function, const c10l_program_options *given,
                                c10l_program_options *options) {
    *options = (c10l_program_options){0};
    if (given) {
        C10I_TRY(c10i_check_struct_size(function, given->struct_size, sizeof *given));
        *options = *given;
    }
    if (bits_named(options->weights) < 0)
        return c10l_fail(C10L_ERROR_VALUE, "%s: weights must be 'int8' or 'int4', not %s", function,
                         c10i_quote(options->weights).chars);
    return C10L_OK;
}

/* Takes over `program`, and lets NULL pass. Memory that is no mapping cannot be evicted, so the
 * weights that are left in it are copied out. */
static c10l_program *quantized(c10l_program *program, const char *format,
                               const c10i_mapping *mapping) {
    if (!program || !format)
        return program;
    c10l_program *result = NULL;
    if (c10i_quantize_program(program, bits_named(format), mapping) == C10L_OK)
        result = mapping ? c10l_retain(program) : c10l_program_to(program, C10L_CPU);
    c10l_release(program);
    return result;
}

c10l_program *c10l_program_load(const char *path) {
    return c10l_program_load_with(path, NULL);
}

c10l_program *c10l_program_load_with(const char *path, const c10l_program_options *options) {
    const char *function = "program_load";
    c10l_program_options taken;
    if (c10i_is_null(path, function, "path") || take_options(function, options, &taken) != C10L_OK)
        return NULL;
    c10i_mapping *mapping = c10i_map_file(path);
    c10l_program *program =
        mapping ? c10i_read_archive(mapping->data, mapping->size, false, mapping, &taken) : NULL;
    program = quantized(program, taken.weights, mapping);
    c10l_release(mapping);
    if (!program) {
        c10i_error_add_context(c10i_quote(path).chars);
        c10i_error_add_context(function);
    }
    return program;
}

c10l_program *c10l_program_from_blob(void *data, int64_t bytes, bool read_only, void *owner,
                                     const c10l_program_options *options) {
    const char *function = "program_from_blob";
    c10l_program_options taken;
    if (bytes < 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "%s: the count of bytes is %" PRId64, function,
                              bytes);
    if ((bytes > 0 && c10i_is_null(data, function, "data")) ||
        c10i_is_null(owner, function, "owner") ||
        take_options(function, options, &taken) != C10L_OK)
        return NULL;
    c10l_program *program = c10i_read_archive(data, bytes, read_only, owner, &taken);
    program = quantized(program, taken.weights, NULL);
    if (!program)
        c10i_error_add_context(function);
    return program;
}

c10l_program *c10l_program_to(const c10l_program *program, c10l_device device) {
    if (c10i_is_null(program, "program_to", "program"))
        return NULL;
    c10l_program *moved = c10i_resolve_device(&device) == C10L_OK
                              ? c10i_program_new(program->graph, device, program->skipped_passes)
                              : NULL;
    if (moved && c10i_copy_weights(program, true, device, moved->weights) == C10L_OK)
        return moved;
    c10l_release(moved);
    c10i_error_add_context("program_to");
    return NULL;
}

/* `count` is -1 after a failure. */
static bool is_in_range(const char *function, int64_t index, int64_t count) {
    if (count >= 0 && (index < 0 || index >= count))
        c10l_fail(C10L_ERROR_INDEX, "%s: index %" PRId64 " is out of range for %" PRId64 " entries",
                  function, index, count);
    return index >= 0 && index < count;
}

int64_t c10l_program_input_count(const c10l_program *program) {
    return c10i_is_null(program, "program_input_count", "program") ? -1
                                                                   : program->graph->input_count;
}

const c10l_port *c10l_program_input(const c10l_program *program, int64_t index) {
    const bool exists = is_in_range("program_input", index, c10l_program_input_count(program));
    return exists ? &program->graph->inputs[index].port : NULL;
}

int64_t c10l_program_output_count(const c10l_program *program) {
    return c10i_is_null(program, "program_output_count", "program") ? -1
                                                                    : program->graph->output_count;
}

const c10l_port *c10l_program_output(const c10l_program *program, int64_t index) {
    const bool exists = is_in_range("program_output", index, c10l_program_output_count(program));
    return exists ? &program->graph->outputs[index] : NULL;
}

const c10l_nesting *c10l_program_input_nesting(const c10l_program *program) {
    return c10i_is_null(program, "program_input_nesting", "program")
               ? NULL
               : &program->graph->input_nesting;
}

const c10l_nesting *c10l_program_output_nesting(const c10l_program *program) {
    return c10i_is_null(program, "program_output_nesting", "program")
               ? NULL
               : &program->graph->output_nesting;
}

int64_t c10l_program_weight_count(const c10l_program *program) {
    return c10i_is_null(program, "program_weight_count", "program") ? -1
                                                                    : program->graph->weight_count;
}

const c10l_weight_info *c10l_program_weight_info(const c10l_program *program, int64_t index) {
    const bool exists =
        is_in_range("program_weight_info", index, c10l_program_weight_count(program));
    return exists ? &program->graph->weights[index].info : NULL;
}

c10l_tensor *c10l_program_weight(const c10l_program *program, const char *name) {
    if (c10i_is_null(program, "program_weight", "program"))
        return NULL;
    const int32_t index = c10i_weight_named(program->graph, name, "program_weight");
    return index < 0 ? NULL : c10l_retain(program->weights[index]);
}
