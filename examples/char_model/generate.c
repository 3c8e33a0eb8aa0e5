/* Writes text with a model that train.py has saved. */
#include "allocate.h"
#include "transformer.h"
#include "vocabulary.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char usage[] = "usage: generate CHECKPOINT [--prompt TEXT] [--length N] "
                            "[--finish-sentence] [--temperature T] [--seed N] [--logits]\n";
static const char format[] = "c10lite char_model 1";

/* How far --finish-sentence may go past --length, since some texts have no sentences. */
enum { LONGEST_SENTENCE = 300 };

typedef struct {
    const char *checkpoint, *prompt;
    uint64_t length, seed;
    double temperature;
    bool wants_logits, finishes_sentence;
} arguments;

static c10l_status parse_count(const char *option, const char *text, uint64_t *count) {
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0)
        return c10l_fail(C10L_ERROR_VALUE, "%s takes a whole number, from 0 up", option);
    return C10L_OK;
}

static c10l_status parse_temperature(const char *text, double *temperature) {
    char *end;
    *temperature = strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(*temperature) || *temperature < 0)
        return c10l_fail(C10L_ERROR_VALUE, "--temperature takes a number, from 0 up");
    return C10L_OK;
}

static c10l_status parse_option(const char *option, const char *value, arguments *args) {
    if (strcmp(option, "--length") == 0)
        return parse_count(option, value ? value : "", &args->length);
    if (strcmp(option, "--seed") == 0)
        return parse_count(option, value ? value : "", &args->seed);
    if (strcmp(option, "--temperature") == 0)
        return parse_temperature(value ? value : "", &args->temperature);
    if (strcmp(option, "--prompt") != 0)
        return c10l_fail(C10L_ERROR_VALUE, "unknown option %s", option);
    args->prompt = value;
    return value ? C10L_OK : c10l_fail(C10L_ERROR_VALUE, "--prompt takes a text");
}

static c10l_status parse_arguments(int argc, char **argv, arguments *args) {
    *args = (arguments){.prompt = "", .length = 500, .temperature = 0.7};
    int checkpoints = 0;
    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], "--", 2) != 0) {
            args->checkpoint = argv[i];
            checkpoints++;
        } else if (strcmp(argv[i], "--logits") == 0) {
            args->wants_logits = true;
        } else if (strcmp(argv[i], "--finish-sentence") == 0) {
            args->finishes_sentence = true;
        } else if (parse_option(argv[i], argv[i + 1], args) == C10L_OK) {
            i++;
        } else {
            return c10l_last_error();
        }
    }
    return checkpoints == 1 ? C10L_OK : c10l_fail(C10L_ERROR_VALUE, "expected one checkpoint");
}

/* A model, and the last characters of the text so far: as many as it can see. */
typedef struct {
    const transformer *model;
    const vocabulary *known;
    bool is_after_stop; /* the text ends in a full stop or the like, and perhaps closing quotes */
    int64_t count;
    int64_t recent[];
} writer;

static void append(writer *text, int64_t id) {
    if (text->count == context_length(text->model))
        memmove(text->recent, text->recent + 1, (size_t)--text->count * sizeof id);
    text->recent[text->count++] = id;
    if (!is_one_of(text->known, id, "\"')”’»」"))
        text->is_after_stop = is_one_of(text->known, id, ".!?。");
}

static const c10l_safetensors *open_checkpoint(const char *path) {
    const c10l_safetensors *file = c10l_defer(c10l_safetensors_open(path));
    const char *found = file ? c10l_safetensors_metadata(file, "format") : NULL;
    if (file && (!found || strcmp(found, format) != 0)) {
        c10l_fail(C10L_ERROR_FORMAT, "%s is not a checkpoint of train.py", path);
        return NULL;
    }
    return file;
}

static writer *start(const char *checkpoint, const char *prompt) {
    const c10l_safetensors *file = open_checkpoint(checkpoint);
    const transformer *model = file ? load_transformer(file) : NULL;
    const vocabulary *known = model ? load_vocabulary(file) : NULL;
    if (!known)
        return NULL;
    writer *text = allocate(1, sizeof *text + (size_t)context_length(model) * sizeof(int64_t));
    if (!text)
        return NULL;
    text->model = model;
    text->known = known;

    /* With no prompt, the model writes what might begin a line. */
    for (const char *rest = *prompt ? prompt : "\n"; *rest;) {
        int64_t id;
        if (read_character(known, &rest, &id) != C10L_OK)
            return NULL;
        append(text, id);
    }
    return text;
}

/* One finite float64 for each character of the vocabulary, deferred to the caller's scope. */
static c10l_tensor *next_logits(const writer *text) {
    c10l_tensor *logits = c10l_defer(predict(text->model, text->recent, text->count));
    logits = c10l_defer(c10l_to(logits, C10L_FLOAT64));
    double total;
    if (c10l_item_double(c10l_defer(c10l_sum(logits)), &total) != C10L_OK)
        return NULL;
    if (c10l_numel(logits) != text->known->count)
        c10l_fail(C10L_ERROR_FORMAT, "the checkpoint's vocabulary does not fit its weights");
    else if (!isfinite(total))
        c10l_fail(C10L_ERROR_FORMAT, "the checkpoint's weights are damaged: a logit is not finite");
    return c10l_last_error() == C10L_OK ? logits : NULL;
}

static c10l_status choose_next(const writer *text, double temperature, int64_t *id) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *logits = next_logits(text);
    if (temperature == 0)
        return c10l_item_int64(c10l_defer(c10l_argmax(logits)), id);
    /* With the largest at 0, no temperature is so low that it overflows. */
    c10l_tensor *shifted = c10l_defer(c10l_sub(logits, c10l_defer(c10l_amax(logits))));
    c10l_tensor *scaled = c10l_defer(c10l_div_scalar(shifted, C10L_FLOAT(temperature)));
    c10l_tensor *odds = c10l_defer(c10l_softmax(scaled, 0));
    return c10l_item_int64(c10l_defer(c10l_multinomial(odds, 1)), id);
}

static c10l_status print_logits(const writer *text) {
    const double *logits = c10l_data(next_logits(text));
    for (int64_t i = 0; logits && i < text->known->count; i++)
        printf("%.9g\n", logits[i]);
    return c10l_last_error();
}

static c10l_status print_text(writer *text, const arguments *args) {
    c10l_manual_seed(args->seed);
    fputs(args->prompt, stdout);
    const uint64_t most_extra = args->finishes_sentence ? LONGEST_SENTENCE : 0;
    for (uint64_t i = 0; fflush(stdout) == 0; i++) {
        const bool is_extra = i >= args->length;
        if (is_extra && i - args->length == most_extra)
            break;
        int64_t id;
        if (choose_next(text, args->temperature, &id) != C10L_OK)
            return c10l_last_error();
        /* Only the space after it tells a full stop from the point in 3.14. */
        if (is_extra && text->is_after_stop && is_one_of(text->known, id, " \n"))
            break;
        print_character(text->known, id);
        append(text, id);
    }
    putchar('\n');
    return C10L_OK;
}

static c10l_status generate(arguments args) {
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(c10l_inference_mode_begin(true));
    if (strncmp(args.prompt, "\xEF\xBB\xBF", 3) == 0) /* a byte-order mark */
        args.prompt += 3;
    writer *text = start(args.checkpoint, args.prompt);
    if (!text || (args.wants_logits ? print_logits(text) : print_text(text, &args)) != C10L_OK)
        return c10l_last_error();
    if (fflush(stdout) != 0 || ferror(stdout))
        return c10l_fail(C10L_ERROR_IO, "cannot write the text");
    return C10L_OK;
}

int main(int argc, char **argv) {
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        fputs(usage, stdout);
        return 0;
    }
    arguments args;
    if (parse_arguments(argc, argv, &args) != C10L_OK) {
        fprintf(stderr, "%sgenerate: %s\n", usage, c10l_last_error_message());
        return 2;
    }
    if (generate(args) != C10L_OK) {
        fprintf(stderr, "generate: %s\n", c10l_last_error_message());
        return 1;
    }
    return 0;
}
