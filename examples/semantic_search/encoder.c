/* Each block opens a scope, defers its temporaries to it, and returns its result undeferred. An op
 * that is given NULL fails and keeps the first error, so no step needs a check of its own. */
#include "encoder.h"

#include "text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TOKENS_PER_BATCH = 1024 };

typedef struct {
    c10l_tensor *weight, *bias;
} affine;

typedef struct {
    affine query, key, value, attention_output, attention_norm;
    affine intermediate, output, output_norm;
} bert_layer;

struct bert {
    bert_config config;
    c10l_tensor *words, *positions, *token_types;
    affine embedding_norm;
    bert_layer layers[];
};

/* BERT's published files put "bert." first, and call a norm's weights gamma and beta. The tensor
 * keeps the file's memory alive, and float32 weights are not copied. */
static c10l_tensor *load_tensor(const c10l_safetensors *file, const char *prefix,
                                const char *module, const char *part) {
    const bool is_wrapped =
        c10l_safetensors_contains(file, "bert.embeddings.word_embeddings.weight");
    const char *root = is_wrapped ? "bert." : "";
    const char *older_part = strcmp(part, "weight") == 0 ? "gamma" : "beta";
    char name[128];
    snprintf(name, sizeof name, "%s%s.%s.%s", root, prefix, module, older_part);
    if (!c10l_safetensors_contains(file, name))
        snprintf(name, sizeof name, "%s%s.%s.%s", root, prefix, module, part);
    return c10l_defer(c10l_to(c10l_defer(c10l_safetensors_tensor(file, name)), C10L_FLOAT32));
}

static affine load_affine(const c10l_safetensors *file, const char *prefix, const char *module) {
    return (affine){load_tensor(file, prefix, module, "weight"),
                    load_tensor(file, prefix, module, "bias")};
}

static bert_layer load_layer(const c10l_safetensors *file, int64_t index) {
    char prefix[64];
    snprintf(prefix, sizeof prefix, "encoder.layer.%" PRId64, index);
    return (bert_layer){
        .query = load_affine(file, prefix, "attention.self.query"),
        .key = load_affine(file, prefix, "attention.self.key"),
        .value = load_affine(file, prefix, "attention.self.value"),
        .attention_output = load_affine(file, prefix, "attention.output.dense"),
        .attention_norm = load_affine(file, prefix, "attention.output.LayerNorm"),
        .intermediate = load_affine(file, prefix, "intermediate.dense"),
        .output = load_affine(file, prefix, "output.dense"),
        .output_norm = load_affine(file, prefix, "output.LayerNorm"),
    };
}

const bert *load_encoder(const char *weights_path, const bert_config *config) {
    const c10l_safetensors *file = c10l_defer(c10l_safetensors_open(weights_path));
    bert *model = allocate(1, sizeof *model + (size_t)config->layers * sizeof(bert_layer));
    if (!file || !model)
        return NULL;
    model->config = *config;
    model->words = load_tensor(file, "embeddings", "word_embeddings", "weight");
    model->positions = load_tensor(file, "embeddings", "position_embeddings", "weight");
    model->token_types = load_tensor(file, "embeddings", "token_type_embeddings", "weight");
    model->embedding_norm = load_affine(file, "embeddings", "LayerNorm");
    for (int64_t i = 0; i < config->layers && c10l_last_error() == C10L_OK; i++)
        model->layers[i] = load_layer(file, i);
    return c10l_last_error() == C10L_OK ? model : NULL;
}

static c10l_tensor *linear(c10l_tensor *x, affine map) {
    return c10l_linear(x, map.weight, map.bias);
}

static c10l_tensor *add_and_norm(const bert *model, c10l_tensor *a, c10l_tensor *b, affine norm) {
    C10L_SCOPED(c10l_scope_begin());
    return c10l_layer_norm(c10l_defer(c10l_add(a, b)), &model->config.width, 1, norm.weight,
                           norm.bias, model->config.norm_eps);
}

/* From [batch, length] to [batch, length, width]. */
static c10l_tensor *embed_tokens(const bert *model, c10l_tensor *ids) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *words = c10l_defer(c10l_embedding(ids, model->words));
    c10l_tensor *type = c10l_defer(c10l_select(model->token_types, 0, 0));
    c10l_tensor *positions = c10l_defer(c10l_narrow(model->positions, 0, 0, c10l_size(ids, 1)));
    return add_and_norm(model, c10l_defer(c10l_add(words, type)), positions, model->embedding_norm);
}

/* From [batch, length, width] to [batch, heads, length, width / heads]. */
static c10l_tensor *project_heads(const bert *model, c10l_tensor *x, affine map) {
    C10L_SCOPED(c10l_scope_begin());
    const int64_t shape[] = {c10l_size(x, 0), c10l_size(x, 1), model->config.heads, -1};
    return c10l_transpose(c10l_defer(c10l_view(c10l_defer(linear(x, map)), shape, 4)), 1, 2);
}

static c10l_tensor *attend(const bert *model, const bert_layer *layer, c10l_tensor *x) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *q = c10l_defer(project_heads(model, x, layer->query));
    c10l_tensor *k = c10l_defer(project_heads(model, x, layer->key));
    c10l_tensor *v = c10l_defer(project_heads(model, x, layer->value));
    c10l_tensor *heads = c10l_defer(c10l_scaled_dot_product_attention(q, k, v));
    c10l_tensor *by_token = c10l_defer(c10l_transpose(heads, 1, 2));
    c10l_tensor *context = c10l_defer(c10l_flatten_dims(by_token, 2, 3));
    c10l_tensor *update = c10l_defer(linear(context, layer->attention_output));
    return add_and_norm(model, x, update, layer->attention_norm);
}

static c10l_tensor *feed_forward(const bert *model, const bert_layer *layer, c10l_tensor *x) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *hidden = c10l_defer(c10l_gelu(c10l_defer(linear(x, layer->intermediate))));
    c10l_tensor *update = c10l_defer(linear(hidden, layer->output));
    return add_and_norm(model, x, update, layer->output_norm);
}

/* From [batch, length] to [batch, width]. */
static c10l_tensor *encode(const bert *model, c10l_tensor *ids) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(embed_tokens(model, ids));
    for (int64_t i = 0; i < model->config.layers; i++) {
        x = c10l_defer(attend(model, &model->layers[i], x));
        x = c10l_defer(feed_forward(model, &model->layers[i], x));
    }
    if (model->config.pools_first_token)
        return c10l_normalize(c10l_defer(c10l_select(x, 1, 0)), 2, 1, 1e-12);
    /* The sum over the tokens points the same way as their mean. */
    c10l_tensor *pooled = c10l_defer(c10l_sum_dims(x, (int64_t[]){1}, 1, false, C10L_DTYPE_AUTO));
    return c10l_normalize(pooled, 2, 1, 1e-12);
}

/* A sentence, and its row of the result. */
typedef struct {
    sentence tokens;
    int64_t row;
} job;

static int shortest_first(const void *a, const void *b) {
    const job *x = a, *y = b;
    if (x->tokens.length != y->tokens.length)
        return x->tokens.length < y->tokens.length ? -1 : 1;
    return (x->row > y->row) - (x->row < y->row);
}

static c10l_status embed_batch(const bert *model, const job *jobs, int64_t count,
                               c10l_tensor *result) {
    C10L_SCOPED(c10l_scope_begin());
    const int64_t length = jobs[0].tokens.length;
    c10l_tensor *ids =
        c10l_defer(c10l_empty_with((int64_t[]){count, length}, 2, C10L_INT64, C10L_CPU));
    int64_t *data = c10l_data(ids);
    if (!data)
        return c10l_last_error();
    for (int64_t i = 0; i < count; i++)
        memcpy(data + i * length, jobs[i].tokens.ids, (size_t)length * sizeof *data);

    c10l_tensor *vectors = c10l_defer(encode(model, ids));
    c10l_status status = C10L_OK;
    for (int64_t i = 0; i < count && status == C10L_OK; i++)
        status = c10l_copy_(c10l_defer(c10l_select(result, 0, jobs[i].row)),
                            c10l_defer(c10l_select(vectors, 0, i)));
    return status;
}

/* A batch holds sentences of one length, so no work goes to padding and no mask is needed. */
c10l_tensor *embed(const bert *model, const sentence *sentences, int64_t count) {
    C10L_SCOPED(c10l_scope_begin());
    job *jobs = allocate((size_t)count, sizeof *jobs);
    if (!jobs)
        return NULL;
    for (int64_t i = 0; i < count; i++)
        jobs[i] = (job){sentences[i], i};
    qsort(jobs, (size_t)count, sizeof *jobs, shortest_first);

    c10l_tensor *result = c10l_defer(c10l_empty((int64_t[]){count, model->config.width}, 2));
    for (int64_t start = 0, end = 0; start < count; start = end) {
        const int64_t length = jobs[start].tokens.length;
        while (end < count && jobs[end].tokens.length == length &&
               (end - start) * length < TOKENS_PER_BATCH)
            end++;
        if (embed_batch(model, jobs + start, end - start, result) != C10L_OK)
            return NULL;
    }
    return c10l_retain(result);
}
