/* The settings in a BERT model's folder. Each is either followed or refused by name. */
#pragma once

#include <c10lite/c10lite.h>

typedef struct {
    int64_t vocab_size;
    int64_t max_tokens;
    int64_t width;
    int64_t layers;
    int64_t heads;
    double norm_eps;
    bool is_uncased;  /* the text loses its capitals and its accents */
    bool states_case; /* or else is_uncased is only BERT's default */
    bool splits_ideographs;
    bool pools_first_token; /* instead of the mean of all tokens */
} bert_config;

c10l_status read_config(const char *folder, bert_config *config);
