#include "tokenizer.h"

#include "text.h"
#include "unicode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WORD_CHARACTERS = 100, MAX_WORD_BYTES = MAX_WORD_CHARACTERS * MAX_UTF8_BYTES };

/* An embedding may be padded to a round size. A larger gap means that vocab.txt was cut short. */
enum { MOST_SPARE_ROWS = 4096 };

typedef struct {
    const char *piece; /* NULL in a free slot */
    int64_t id;
} vocab_slot;

struct wordpiece {
    vocab_slot *slots; /* a hash table, at most half full */
    size_t slot_count;
    int64_t cls, sep, unk;
    bert_config config;
};

/* The piece's slot, or the free one where it belongs. */
static vocab_slot *find_slot(const wordpiece *tokenizer, const char *piece) {
    size_t hash = 0;
    for (const char *byte = piece; *byte; byte++)
        hash = hash * 1000003 + (unsigned char)*byte;
    for (;; hash++) {
        vocab_slot *slot = &tokenizer->slots[hash % tokenizer->slot_count];
        if (!slot->piece || strcmp(slot->piece, piece) == 0)
            return slot;
    }
}

static int64_t find_id(const wordpiece *tokenizer, const char *piece) {
    const vocab_slot *slot = find_slot(tokenizer, piece);
    return slot->piece ? slot->id : -1;
}

static bool has_capitals(const line_list *vocab) {
    for (size_t id = 0; id < vocab->count; id++) {
        if (vocab->items[id][0] >= 'A' && vocab->items[id][0] <= 'Z')
            return true;
    }
    return false;
}

const wordpiece *load_tokenizer(const char *vocab_path, const bert_config *config) {
    const line_list *vocab = read_lines(vocab_path);
    wordpiece *tokenizer = vocab ? allocate(1, sizeof *tokenizer) : NULL;
    if (!tokenizer)
        return NULL;
    tokenizer->slot_count = 2 * vocab->count + 1;
    tokenizer->slots = allocate(tokenizer->slot_count, sizeof(vocab_slot));
    if (!tokenizer->slots)
        return NULL;
    for (size_t id = 0; id < vocab->count; id++)
        *find_slot(tokenizer, vocab->items[id]) = (vocab_slot){vocab->items[id], (int64_t)id};

    tokenizer->cls = find_id(tokenizer, "[CLS]");
    tokenizer->sep = find_id(tokenizer, "[SEP]");
    tokenizer->unk = find_id(tokenizer, "[UNK]");
    tokenizer->config = *config;
    const int64_t spare_rows = config->vocab_size - (int64_t)vocab->count;
    if (spare_rows < 0 || spare_rows > MOST_SPARE_ROWS || tokenizer->cls < 0 ||
        tokenizer->sep < 0 || tokenizer->unk < 0) {
        c10l_fail(C10L_ERROR_FORMAT,
                  "%s: expected %" PRId64 " tokens with [CLS], [SEP] and [UNK]; found %zu lines",
                  vocab_path, config->vocab_size, vocab->count);
        return NULL;
    }
    if (!config->states_case && has_capitals(vocab)) {
        c10l_fail(C10L_ERROR_FORMAT, "%s has capitals: set do_lower_case in tokenizer_config.json",
                  vocab_path);
        return NULL;
    }
    return tokenizer;
}

/* A sentence in the making. */
typedef struct {
    const wordpiece *tokenizer;
    int64_t *ids;
    int64_t length;
    int64_t capacity;
    char word[MAX_WORD_BYTES];
    int word_bytes;
    int word_characters;
} draft;

/* Keeps the last place for [SEP]. */
static bool is_full(const draft *d) {
    return d->length >= d->capacity - 1;
}

static void append_id(draft *d, int64_t id) {
    if (!is_full(d))
        d->ids[d->length++] = id;
}

static void extend_word(draft *d, wchar_t c) {
    if (d->word_characters < MAX_WORD_CHARACTERS)
        d->word_bytes += utf8_encode(c, d->word + d->word_bytes);
    if (d->word_characters <= MAX_WORD_CHARACTERS)
        d->word_characters++;
}

/* Appends the longest piece that the word has at `start`, and returns its size or 0. */
static int append_piece(draft *d, int start) {
    const char *prefix = start > 0 ? "##" : "";
    for (int size = d->word_bytes - start; size > 0; size--) {
        char piece[sizeof "##" + MAX_WORD_BYTES];
        snprintf(piece, sizeof piece, "%s%.*s", prefix, size, d->word + start);
        const int64_t id = find_id(d->tokenizer, piece);
        if (id >= 0) {
            append_id(d, id);
            return size;
        }
    }
    return 0;
}

/* A word that is too long, or that the pieces cannot spell, becomes one [UNK]. */
static void end_word(draft *d) {
    const int64_t length_before = d->length;
    bool is_known = d->word_characters <= MAX_WORD_CHARACTERS;
    for (int start = 0; is_known && start < d->word_bytes;) {
        const int size = append_piece(d, start);
        is_known = size > 0;
        start += size;
    }
    if (!is_known) {
        d->length = length_before;
        append_id(d, d->tokenizer->unk);
    }
    d->word_bytes = d->word_characters = 0;
}

static void add_character(draft *d, wchar_t c) {
    const bool is_word = d->tokenizer->config.splits_ideographs && is_ideograph(c);
    switch (is_word ? WHOLE_WORD : role_of(c)) {
    case IGNORED:
        break;
    case SPACE:
        end_word(d);
        break;
    case WHOLE_WORD:
        end_word(d);
        extend_word(d, c);
        end_word(d);
        break;
    case PART_OF_WORD:
        extend_word(d, c);
        break;
    }
}

sentence tokenize(const wordpiece *tokenizer, const char *text) {
    /* No character gives more ids than it has bytes. */
    const int64_t most_ids = (int64_t)strlen(text) + 2;
    draft d = {.tokenizer = tokenizer};
    d.capacity = most_ids < tokenizer->config.max_tokens ? most_ids : tokenizer->config.max_tokens;
    d.ids = allocate((size_t)d.capacity, sizeof *d.ids);
    if (!d.ids)
        return (sentence){NULL, 0};

    append_id(&d, tokenizer->cls);
    wchar_t c, folded[MAX_FOLDED];
    for (int size; !is_full(&d) && (size = utf8_decode(text, &c)) > 0; text += size) {
        folded[0] = c;
        const int count = tokenizer->config.is_uncased ? fold(c, folded) : 1;
        for (int i = 0; i < count; i++)
            add_character(&d, folded[i]);
    }
    end_word(&d);
    d.ids[d.length++] = tokenizer->sep;
    return (sentence){d.ids, d.length};
}
