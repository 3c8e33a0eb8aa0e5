/* Loads a .pt2 archive, after telling it from the other files that PyTorch writes. */
#include "program/program.h"
#include "program/reader.h"

#include <c10lite/grad_mode.h>
#include <inttypes.h>

enum { SCHEMA_MAJOR = 8 };

#define EXPORT_AGAIN "save it with torch.export.save(torch.export.export(model, inputs), path)"

static bool has_member_in(const c10i_zip *zip, const char *folder) {
    for (int64_t i = 0; i < zip->count; i++) {
        if (c10i_starts_with(zip->members[i].name, folder))
            return true;
    }
    return false;
}

/* NULL for an archive that we can read. */
static const char *why_foreign(const c10i_zip *zip) {
    const c10i_zip_member *order = c10i_zip_find(zip, "byteorder");
    const bool has_graph = c10i_zip_find(zip, "models/model.json");
    if (order && order->bytes == 3 && memcmp(order->data, "big", 3) == 0)
        return "its weights are big-endian. On a little-endian machine, " EXPORT_AGAIN;
    if (c10i_zip_find(zip, "serialized_exported_program.json") ||
        (has_graph && c10i_zip_find(zip, "data/weights/model.pt")))
        return "it is from a PyTorch before 2.9, which pickled the weights. With PyTorch 2.9 or "
               "later, " EXPORT_AGAIN;
    if (has_graph)
        return NULL;
    if (has_member_in(zip, "data/aotinductor/"))
        return "it is an AOTInductor package, which holds machine code and no graph. Take the "
               "model, and " EXPORT_AGAIN;
    if (c10i_zip_find(zip, "constants.pkl") || has_member_in(zip, "code/"))
        return "it is a TorchScript file. Take the model that it was made from, and " EXPORT_AGAIN;
    if (c10i_zip_find(zip, "data.pkl"))
        return "it is from torch.save, which stores no graph. Take the model, and " EXPORT_AGAIN;
    return "it has no models/model.json. Take the model, and " EXPORT_AGAIN;
}

static c10l_program *read_program(c10i_reader *reader, bool read_only, void *owner,
                                  const c10l_program_options *options) {
    const char *reason = why_foreign(reader->zip);
    if (reason)
        c10i_refuse(reader, C10L_ERROR_FORMAT, "%s", reason);
    const c10i_element *model = c10i_read_document(reader, "models/model.json");
    const c10i_element *version = c10i_member(reader, model, "schema_version", C10I_JSON_OBJECT);
    const int64_t major = c10i_member(reader, version, "major", C10I_JSON_INT)->integer;
    if (major != SCHEMA_MAJOR)
        c10i_refuse(reader, C10L_ERROR_FORMAT,
                    "its schema has version %" PRId64 ", and c10lite reads version %d. With a "
                    "PyTorch from 2.9 to 2.13, " EXPORT_AGAIN,
                    major, SCHEMA_MAJOR);
    c10i_read_model(reader, model);
    if (reader->status != C10L_OK)
        return NULL;
    c10l_program *program =
        c10i_checked(reader, c10i_program_new(reader->graph, C10L_CPU, options->skipped_passes));
    if (program)
        c10i_read_weights(reader, program->weights, options->trainable, read_only, owner);
    if (reader->status == C10L_OK)
        return program;
    c10l_release(program);
    return NULL;
}

c10l_program *c10i_read_archive(char *data, int64_t bytes, bool read_only, void *owner,
                                const c10l_program_options *options) {
    /* The weights are ordinary tensors, whatever mode the loading thread is in. */
    const c10l_guard guard = c10l_inference_mode_begin(false);
    c10i_zip zip = {0};
    c10i_reader reader = {.zip = &zip};
    if (guard && c10i_zip_read(&zip, data, bytes) == C10L_OK)
        reader.graph = c10i_graph_new();
    c10l_program *program = reader.graph ? read_program(&reader, read_only, owner, options) : NULL;
    c10l_release(reader.graph);
    c10i_arena_free(&reader.scratch);
    free(reader.steps);
    c10i_zip_clear(&zip);
    if (guard)
        c10l_guard_end(guard);
    return program;
}
