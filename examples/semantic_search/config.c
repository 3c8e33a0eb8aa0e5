/* No step here checks the one before it: the first error is kept, and read_config returns that. */
#include "config.h"

#include "json.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_COUNT = 1000000 };

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* An optional file that is absent has no root, and so no settings. */
typedef struct {
    const char *path, *root;
} json_file;

static bool has_failed(void) {
    return c10l_last_error() != C10L_OK;
}

static bool is_absent(const char *path) {
    FILE *file = fopen(path, "rb");
    if (file)
        fclose(file);
    return !file && (errno == ENOENT || errno == ENOTDIR);
}

/* `opening` is the bracket that the file must begin with. */
static json_file read_json(const char *folder, const char *name, char opening, bool is_required) {
    json_file file = {join_path(folder, name), NULL};
    if (has_failed() || (!is_required && is_absent(file.path)))
        return file;
    size_t size = 0;
    const char *text = read_file(file.path, &size);
    file.root = text && strlen(text) == size ? json_parse(text) : NULL;
    if (text && (!file.root || *file.root != opening))
        c10l_fail(C10L_ERROR_FORMAT, "%s: expected a JSON %s", file.path,
                  opening == '{' ? "object" : "array");
    return file;
}

static json_file read_optional(const char *folder, const char *name) {
    return read_json(folder, name, '{', false);
}

static void refuse(json_file file, const char *key, const char *value) {
    const char *shown = value ? value : "null";
    if (!has_failed())
        c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "%s: %s is %.*s, which is not supported", file.path,
                  key, json_length(shown), shown);
}

static void require(json_file file, const char *key, const char *literal) {
    const char *value = json_member(file.root, key);
    if (!json_is(value, literal))
        refuse(file, key, value);
}

/* The setting may be absent too. */
static void allow(json_file file, const char *key, const char *literal) {
    if (json_member(file.root, key))
        require(file, key, literal);
}

static void allow_either(json_file file, const char *key, const char *one, const char *other) {
    if (!json_is(json_member(file.root, key), one))
        allow(file, key, other);
}

static bool read_flag(json_file file, const char *key, bool otherwise) {
    allow_either(file, key, "true", "false");
    const char *value = json_member(file.root, key);
    return value ? json_is(value, "true") : otherwise;
}

static double read_number(json_file file, const char *key) {
    const char *value = json_member(file.root, key);
    return value ? strtod(value, NULL) : 0;
}

static int64_t read_length(json_file file, const char *key, int64_t otherwise, int64_t most) {
    const double length = read_number(file, key);
    if (length >= 3) /* [CLS], a piece and [SEP] */
        return length < (double)most ? (int64_t)length : most;
    allow(file, key, "null");
    return otherwise;
}

static void check_is_valid(json_file file, const char *key, bool is_valid) {
    if (!is_valid && !has_failed())
        c10l_fail(C10L_ERROR_FORMAT, "%s: %s is missing or invalid", file.path, key);
}

static int64_t read_count(json_file file, const char *key) {
    const double count = read_number(file, key);
    const bool is_valid = count >= 1 && count <= LARGEST_COUNT && count == (int)count;
    check_is_valid(file, key, is_valid);
    return is_valid ? (int64_t)count : 0;
}

static void check_tokenizer_class(json_file file) {
    allow_either(file, "tokenizer_class", "\"BertTokenizer\"", "\"BertTokenizerFast\"");
}

static void read_network(const char *folder, bert_config *config) {
    const json_file file = read_json(folder, "config.json", '{', true);
    require(file, "model_type", "\"bert\"");
    require(file, "hidden_act", "\"gelu\"");
    allow(file, "position_embedding_type", "\"absolute\"");
    allow(file, "is_decoder", "false");
    check_tokenizer_class(file);
    config->vocab_size = read_count(file, "vocab_size");
    config->max_tokens = read_count(file, "max_position_embeddings");
    config->width = read_count(file, "hidden_size");
    config->layers = read_count(file, "num_hidden_layers");
    config->heads = read_count(file, "num_attention_heads");
    config->norm_eps = read_number(file, "layer_norm_eps");
    check_is_valid(file, "layer_norm_eps", config->norm_eps > 0);
}

/* A token's setting is its text, or an object that has the text as "content". */
static void allow_token(json_file file, const char *key, const char *literal) {
    char content[32];
    snprintf(content, sizeof content, "%s.content", key);
    allow(file, json_member(file.root, content) ? content : key, literal);
}

static void check_added_tokens(json_file file, const char *key) {
    for (const char *at = json_first(json_member(file.root, key)); at; at = json_next(at)) {
        if (!json_is(json_member(at, "special"), "true"))
            refuse(file, "an added token", json_member(at, "content"));
    }
}

static void check_is_berts_tokenizer(json_file options, json_file pipeline, json_file added) {
    check_tokenizer_class(options);
    allow(options, "do_basic_tokenize", "true");
    allow(options, "never_split", "[]");
    allow(options, "truncation_side", "\"right\"");
    allow_token(options, "cls_token", "\"[CLS]\"");
    allow_token(options, "sep_token", "\"[SEP]\"");
    allow_token(options, "unk_token", "\"[UNK]\"");
    allow(pipeline, "normalizer.type", "\"BertNormalizer\"");
    allow(pipeline, "normalizer.clean_text", "true");
    allow(pipeline, "pre_tokenizer.type", "\"BertPreTokenizer\"");
    allow(pipeline, "model.type", "\"WordPiece\"");
    allow(pipeline, "model.continuing_subword_prefix", "\"##\"");
    allow(pipeline, "model.max_input_chars_per_word", "100");
    check_added_tokens(options, "added_tokens_decoder");
    check_added_tokens(pipeline, "added_tokens");
    if (json_first(added.root) && !has_failed())
        c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "%s: added tokens are not supported", added.path);
}

static void read_tokenizer(const char *folder, bert_config *config) {
    const json_file options = read_optional(folder, "tokenizer_config.json");
    const json_file pipeline = read_optional(folder, "tokenizer.json");
    const json_file sentences = read_optional(folder, "sentence_bert_config.json");
    check_is_berts_tokenizer(options, pipeline, read_optional(folder, "added_tokens.json"));

    const bool lowers =
        read_flag(options, "do_lower_case", read_flag(pipeline, "normalizer.lowercase", true));
    const bool strips = read_flag(options, "strip_accents",
                                  read_flag(pipeline, "normalizer.strip_accents", lowers));
    /* The tables of unicode.c take off case and accents together. */
    if (strips != (read_flag(sentences, "do_lower_case", false) || lowers) && !has_failed())
        c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                  "%s: do_lower_case and strip_accents differ, which is not supported", folder);
    config->is_uncased = strips;
    config->states_case = json_member(options.root, "do_lower_case") ||
                          json_member(pipeline.root, "normalizer.lowercase");
    config->splits_ideographs =
        read_flag(options, "tokenize_chinese_chars",
                  read_flag(pipeline, "normalizer.handle_chinese_chars", true));

    const int64_t positions = config->max_tokens;
    const int64_t longest = read_length(options, "model_max_length", positions, positions);
    config->max_tokens = read_length(sentences, "max_seq_length", longest, positions);
}

static bool ends_with(const char *value, const char *ending) {
    const int length = (int)strlen(ending), start = value ? json_length(value) - length : -1;
    return start >= 0 && strncmp(value + start, ending, (size_t)length) == 0;
}

/* Checks the steps of a sentence-transformers model, and returns their number. */
static size_t count_modules(json_file modules) {
    static const struct {
        const char *type_ending, *path;
    } steps[] = {
        {".Transformer\"", "\"\""},
        {".Pooling\"", "\"1_Pooling\""},
        {".Normalize\"", "\"2_Normalize\""},
    };
    size_t count = 0;
    for (const char *at = json_first(modules.root); at; at = json_next(at), count++) {
        const char *type = json_member(at, "type"), *path = json_member(at, "path");
        if (count >= COUNT(steps) || !ends_with(type, steps[count].type_ending))
            refuse(modules, "a module's type", type);
        else if (!json_is(path, steps[count].path))
            refuse(modules, "a module's path", path);
    }
    return count;
}

static void read_pooling(const char *folder, bert_config *config) {
    const json_file usage = read_optional(folder, "config_sentence_transformers.json");
    allow(usage, "default_prompt_name", "null");
    allow(usage, "similarity_fn_name", "\"cosine\"");
    const size_t modules = count_modules(read_json(folder, "modules.json", '[', false));

    const json_file file = read_json(folder, "1_Pooling/config.json", '{', modules > 1);
    const char *mode = json_member(file.root, "pooling_mode");
    if (mode) {
        allow_either(file, "pooling_mode", "\"mean\"", "\"cls\"");
        config->pools_first_token = json_is(mode, "\"cls\"");
        return;
    }
    /* Older files have a flag for each mode, and join the vectors of all that are set. */
    allow(file, "pooling_mode_max_tokens", "false");
    allow(file, "pooling_mode_weightedmean_tokens", "false");
    allow(file, "pooling_mode_mean_sqrt_len_tokens", "false");
    allow(file, "pooling_mode_lasttoken", "false");
    config->pools_first_token = read_flag(file, "pooling_mode_cls_token", false);
    if (config->pools_first_token)
        allow(file, "pooling_mode_mean_tokens", "false");
}

c10l_status read_config(const char *folder, bert_config *config) {
    C10L_SCOPED(c10l_scope_begin());
    read_network(folder, config);
    read_tokenizer(folder, config);
    read_pooling(folder, config);
    return c10l_last_error();
}
