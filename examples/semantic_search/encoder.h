/* BERT, from sentences to unit vectors. */
#pragma once

#include "tokenizer.h"

typedef struct bert bert;

/* The model lasts to the end of the innermost scope. */
const bert *load_encoder(const char *weights_path, const bert_config *config);

/* A new tensor with one row for each sentence. */
c10l_tensor *embed(const bert *model, const sentence *sentences, int64_t count);
