/* Prints the lines of a text file that are closest in meaning to each query. */
#include "encoder.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: search MODEL_FOLDER FILE QUERY... [--top N]\n";

typedef struct {
    const char *model_folder;
    const char *file;
    char **queries;
    int query_count;
    int64_t top;
} arguments;

/* Moves what is not an option to the front of `argv`. */
static c10l_status parse_arguments(int argc, char **argv, arguments *args) {
    int count = 0;
    int64_t top = 3;
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        if (options_ended || strncmp(argv[i], "--", 2) != 0) {
            argv[count++] = argv[i];
        } else if (strcmp(argv[i], "--") == 0) {
            options_ended = true;
        } else if (strcmp(argv[i], "--top") == 0 || strncmp(argv[i], "--top=", 6) == 0) {
            const char *attached = strchr(argv[i], '=');
            const char *value = attached ? attached + 1 : argv[++i];
            char *end;
            top = strtoll(value ? value : "", &end, 10);
            if (top < 1 || *end != '\0')
                return c10l_fail(C10L_ERROR_VALUE, "--top takes a positive whole number");
        } else {
            return c10l_fail(C10L_ERROR_VALUE, "unknown option %s", argv[i]);
        }
    }
    if (count < 3)
        return c10l_fail(C10L_ERROR_VALUE, "expected a model's folder, a file and a query");
    *args = (arguments){argv[0], argv[1], argv + 2, count - 2, top};
    return C10L_OK;
}

static c10l_tensor *embed_queries(const bert *model, const wordpiece *tokenizer,
                                  const arguments *args) {
    C10L_SCOPED(c10l_scope_begin());
    sentence *sentences = allocate((size_t)args->query_count, sizeof *sentences);
    if (!sentences)
        return NULL;
    for (int i = 0; i < args->query_count; i++) {
        const char *query = args->queries[i];
        sentences[i] = tokenize(tokenizer, query);
        if (!sentences[i].ids)
            return NULL;
        if (!is_utf8(query, strlen(query)) || !has_words(sentences[i])) {
            c10l_fail(C10L_ERROR_VALUE, "query %d is blank or is not UTF-8 text", i + 1);
            return NULL;
        }
    }
    return embed(model, sentences, args->query_count);
}

/* The lines of the file that are not blank. */
typedef struct {
    const line_list *lines;
    int64_t count;
    size_t *line_indices;
    sentence *sentences;
} document;

static c10l_status read_document(const char *path, const wordpiece *tokenizer, document *doc) {
    *doc = (document){.lines = read_lines(path)};
    if (!doc->lines)
        return c10l_last_error();
    doc->line_indices = allocate(doc->lines->count, sizeof *doc->line_indices);
    doc->sentences = allocate(doc->lines->count, sizeof *doc->sentences);
    for (size_t i = 0; i < doc->lines->count && c10l_last_error() == C10L_OK; i++) {
        doc->line_indices[doc->count] = i;
        doc->sentences[doc->count] = tokenize(tokenizer, doc->lines->items[i]);
        doc->count += has_words(doc->sentences[doc->count]);
    }
    if (c10l_last_error() == C10L_OK && doc->count == 0)
        return c10l_fail(C10L_ERROR_VALUE, "%s: there is no text to search", path);
    return c10l_last_error();
}

typedef struct {
    float score;
    size_t line_index;
} match;

static int best_first(const void *a, const void *b) {
    const match *x = a, *y = b;
    if (x->score != y->score)
        return x->score > y->score ? -1 : 1;
    return (x->line_index > y->line_index) - (x->line_index < y->line_index);
}

static c10l_status print_matches(const char *query, const float *scores, const document *doc,
                                 int64_t top) {
    C10L_SCOPED(c10l_scope_begin());
    match *matches = allocate((size_t)doc->count, sizeof *matches);
    if (!matches)
        return c10l_last_error();
    for (int64_t i = 0; i < doc->count; i++) {
        if (isnan(scores[i]))
            return c10l_fail(C10L_ERROR_FORMAT, "the model's weights are damaged: a score is NaN");
        matches[i] = (match){scores[i], doc->line_indices[i]};
    }
    qsort(matches, (size_t)doc->count, sizeof *matches, best_first);

    printf("%s\n", query);
    for (int64_t i = 0; i < doc->count && i < top; i++) {
        const size_t index = matches[i].line_index;
        printf("%7.3f  %zu: %s\n", matches[i].score, index + 1, doc->lines->items[index]);
    }
    return C10L_OK;
}

static c10l_status search(const arguments *args) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_inference_mode_begin(true));

    const char *folder = args->model_folder;
    bert_config config;
    if (read_config(folder, &config) != C10L_OK)
        return c10l_last_error();
    const wordpiece *tokenizer = load_tokenizer(join_path(folder, "vocab.txt"), &config);
    if (!tokenizer)
        return c10l_last_error();
    const bert *model = load_encoder(join_path(folder, "model.safetensors"), &config);
    document doc;
    if (!model || read_document(args->file, tokenizer, &doc) != C10L_OK)
        return c10l_last_error();

    c10l_tensor *queries = c10l_defer(embed_queries(model, tokenizer, args));
    c10l_tensor *lines = queries ? c10l_defer(embed(model, doc.sentences, doc.count)) : NULL;
    /* The product of two unit vectors is the cosine of their angle. */
    c10l_tensor *cosines = c10l_defer(c10l_matmul(queries, c10l_defer(c10l_t(lines))));
    const float *scores = c10l_data(c10l_defer(c10l_contiguous(cosines)));
    if (!scores)
        return c10l_last_error();

    for (int i = 0; i < args->query_count; i++) {
        if (i > 0)
            putchar('\n');
        if (print_matches(args->queries[i], scores + i * doc.count, &doc, args->top) != C10L_OK)
            return c10l_last_error();
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        return c10l_fail(C10L_ERROR_IO, "cannot write the results");
    return C10L_OK;
}

int main(int argc, char **argv) {
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(usage, stdout);
        return 0;
    }
    arguments args = {0};
    if (parse_arguments(argc, argv, &args) != C10L_OK) {
        fprintf(stderr, "%ssearch: %s\n", usage, c10l_last_error_message());
        return 2;
    }
    if (search(&args) != C10L_OK) {
        fprintf(stderr, "search: %s\n", c10l_last_error_message());
        return 1;
    }
    return 0;
}
