/* The settings in a BERT model's config.json. */
#pragma once

#include <c10lite/c10lite.h>

typedef struct {
    int64_t vocab_size;
    int64_t max_tokens;
    int64_t width;
    int64_t layers;
    int64_t heads;
    double norm_eps;
} bert_config;

c10l_status read_config(const char *path, bert_config *config);
