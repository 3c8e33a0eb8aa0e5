#include "config.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_COUNT = 1000000 };

/* What follows `"key":`, or "". The file is one flat object, so this needs no JSON parser. */
static const char *find_value(const line_list *lines, const char *key) {
    const size_t length = strlen(key);
    for (size_t i = 0; i < lines->count; i++) {
        for (const char *at = lines->items[i]; (at = strchr(at, '"')) != NULL; at++) {
            if (strncmp(at + 1, key, length) == 0 && at[length + 1] == '"')
                return at + length + 2 + strspn(at + length + 2, " \t:");
        }
    }
    return "";
}

static bool has_value(const line_list *lines, const char *key, const char *value) {
    return strncmp(find_value(lines, key), value, strlen(value)) == 0;
}

c10l_status read_config(const char *path, bert_config *config) {
    C10L_SCOPED(c10l_scope_begin());
    const line_list *lines = read_lines(path);
    if (!lines)
        return c10l_last_error();
    if (!has_value(lines, "model_type", "\"bert\"") || !has_value(lines, "hidden_act", "\"gelu\""))
        return c10l_fail(C10L_ERROR_FORMAT, "%s: expected model_type bert and hidden_act gelu",
                         path);

    const struct {
        const char *key;
        int64_t *value;
    } counts[] = {
        {"vocab_size", &config->vocab_size},     {"max_position_embeddings", &config->max_tokens},
        {"hidden_size", &config->width},         {"num_hidden_layers", &config->layers},
        {"num_attention_heads", &config->heads},
    };
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        const int64_t value = strtoll(find_value(lines, counts[i].key), NULL, 10);
        if (value < 1 || value > LARGEST_COUNT)
            return c10l_fail(C10L_ERROR_FORMAT, "%s: %s is missing or invalid", path,
                             counts[i].key);
        *counts[i].value = value;
    }
    config->norm_eps = strtod(find_value(lines, "layer_norm_eps"), NULL);
    if (!(config->norm_eps > 0))
        return c10l_fail(C10L_ERROR_FORMAT, "%s: layer_norm_eps is missing or invalid", path);
    return C10L_OK;
}
