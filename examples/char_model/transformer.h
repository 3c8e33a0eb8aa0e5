/* The model of model.py, for inference. */
#pragma once

#include <c10lite/c10lite.h>

typedef struct transformer transformer;

/* It lasts to the end of the innermost scope. A failure gives NULL with an error pending. */
const transformer *load_transformer(const c10l_safetensors *file);

/* How many characters the model can see at once. */
int64_t context_length(const transformer *model);

/* The logits of the character that follows `ids`, of which there are 1 to context_length. */
c10l_tensor *predict(const transformer *model, const int64_t *ids, int64_t count);
