/* BERT's WordPiece tokenizer. Results last to the end of the innermost scope. */
#pragma once

#include "config.h"

typedef struct wordpiece wordpiece;

const wordpiece *load_tokenizer(const char *vocab_path, const bert_config *config);

/* [CLS], the pieces of the words, then [SEP]. */
typedef struct {
    const int64_t *ids;
    int64_t length;
} sentence;

static inline bool has_words(sentence tokens) {
    return tokens.length > 2;
}

/* Drops what is beyond the model's limit. On failure `ids` is NULL. */
sentence tokenize(const wordpiece *tokenizer, const char *text);
