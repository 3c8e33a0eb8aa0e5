/* Each step opens a scope, defers its temporaries to it, and returns its result undeferred. An op
 * that is given NULL fails and keeps the first error, so no step needs a check of its own. */
#include "transformer.h"

#include "allocate.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    c10l_tensor *weight, *bias;
} affine;

typedef struct {
    affine attention_norm, query, key, value, mix;
    affine feed_forward_norm, up, down;
} block;

struct transformer {
    int64_t width, heads, layers, context;
    c10l_tensor *characters, *positions;
    affine norm, head;
    block *blocks;
};

static c10l_status read_size(const c10l_safetensors *file, const char *key, int64_t *size) {
    const char *text = c10l_safetensors_metadata(file, key);
    char *end;
    *size = strtoll(text ? text : "", &end, 10);
    if (*size < 1 || *size > INT32_MAX || *end != '\0')
        return c10l_fail(C10L_ERROR_FORMAT, "the checkpoint has no valid size for \"%s\"", key);
    return C10L_OK;
}

/* The tensor lies in the file's mapping, and keeps that alive. */
static c10l_tensor *load_tensor(const c10l_safetensors *file, const char *prefix,
                                const char *module, const char *part) {
    char name[128];
    snprintf(name, sizeof name, "%s.%s.%s", prefix, module, part);
    return c10l_defer(c10l_safetensors_tensor(file, name));
}

static affine load_unbiased(const c10l_safetensors *file, const char *prefix, const char *module) {
    return (affine){load_tensor(file, prefix, module, "weight"), C10L_NONE};
}

static affine load_affine(const c10l_safetensors *file, const char *prefix, const char *module) {
    return (affine){load_tensor(file, prefix, module, "weight"),
                    load_tensor(file, prefix, module, "bias")};
}

static block load_block(const c10l_safetensors *file, int64_t index) {
    char prefix[64];
    snprintf(prefix, sizeof prefix, "model.blocks.%" PRId64, index);
    return (block){
        .attention_norm = load_affine(file, prefix, "attention_norm"),
        .query = load_unbiased(file, prefix, "query"),
        .key = load_unbiased(file, prefix, "key"),
        .value = load_unbiased(file, prefix, "value"),
        .mix = load_affine(file, prefix, "mix"),
        .feed_forward_norm = load_affine(file, prefix, "feed_forward_norm"),
        .up = load_affine(file, prefix, "up"),
        .down = load_affine(file, prefix, "down"),
    };
}

const transformer *load_transformer(const c10l_safetensors *file) {
    transformer *model = allocate(1, sizeof *model);
    if (!model || read_size(file, "width", &model->width) ||
        read_size(file, "heads", &model->heads) || read_size(file, "layers", &model->layers) ||
        read_size(file, "context", &model->context))
        return NULL;
    model->characters = load_tensor(file, "model", "characters", "weight");
    model->positions = load_tensor(file, "model", "positions", "weight");
    model->norm = load_affine(file, "model", "norm");
    model->head = load_unbiased(file, "model", "head");
    model->blocks = allocate((size_t)model->layers, sizeof(block));
    for (int64_t i = 0; i < model->layers && c10l_last_error() == C10L_OK; i++)
        model->blocks[i] = load_block(file, i);
    return c10l_last_error() == C10L_OK ? model : NULL;
}

int64_t context_length(const transformer *model) {
    return model->context;
}

static c10l_tensor *linear(c10l_tensor *x, affine map) {
    return c10l_linear(x, map.weight, map.bias);
}

static c10l_tensor *normalize(const transformer *model, c10l_tensor *x, affine norm) {
    return c10l_layer_norm(x, &model->width, 1, norm.weight, norm.bias, 1e-5);
}

/* From [length, width] to [heads, length, width / heads]. */
static c10l_tensor *project_heads(const transformer *model, c10l_tensor *x, affine map) {
    C10L_SCOPED(c10l_scope_begin());
    const int64_t shape[] = {c10l_size(x, 0), model->heads, -1};
    return c10l_transpose(c10l_defer(c10l_view(c10l_defer(linear(x, map)), shape, 3)), 0, 1);
}

static c10l_tensor *attend(const transformer *model, const block *layer, c10l_tensor *x) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *normalized = c10l_defer(normalize(model, x, layer->attention_norm));
    c10l_tensor *q = c10l_defer(project_heads(model, normalized, layer->query));
    c10l_tensor *k = c10l_defer(project_heads(model, normalized, layer->key));
    c10l_tensor *v = c10l_defer(project_heads(model, normalized, layer->value));
    const bool is_causal = true;
    c10l_tensor *heads = c10l_defer(
        c10l_scaled_dot_product_attention_with(q, k, v, C10L_NONE, 0, is_causal, NULL, false));
    c10l_tensor *by_character = c10l_defer(c10l_transpose(heads, 0, 1));
    c10l_tensor *joined = c10l_defer(c10l_flatten_dims(by_character, 1, 2));
    return c10l_add(x, c10l_defer(linear(joined, layer->mix)));
}

static c10l_tensor *feed_forward(const transformer *model, const block *layer, c10l_tensor *x) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *normalized = c10l_defer(normalize(model, x, layer->feed_forward_norm));
    c10l_tensor *hidden = c10l_defer(c10l_gelu(c10l_defer(linear(normalized, layer->up))));
    return c10l_add(x, c10l_defer(linear(hidden, layer->down)));
}

c10l_tensor *predict(const transformer *model, const int64_t *ids, int64_t count) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *input = c10l_defer(c10l_tensor_from_data(ids, &count, 1, C10L_INT64));
    c10l_tensor *characters = c10l_defer(c10l_embedding(input, model->characters));
    c10l_tensor *positions = c10l_defer(c10l_narrow(model->positions, 0, 0, count));
    c10l_tensor *x = c10l_defer(c10l_add(characters, positions));
    for (int64_t i = 0; i < model->layers; i++) {
        x = c10l_defer(attend(model, &model->blocks[i], x));
        x = c10l_defer(feed_forward(model, &model->blocks[i], x));
    }
    c10l_tensor *last = c10l_defer(c10l_select(x, 0, -1));
    return linear(c10l_defer(normalize(model, last, model->norm)), model->head);
}
