/* Subscripts are first read as symbols: the letters in ASCII order, and then the dimensions under
 * an ellipsis, counted from the last. Labels replace them once the output is known. */
#include "ops/linalg/einsum_equation.h"

#include "tensor/shape.h"

#include <inttypes.h>
#include <string.h>

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

enum { LETTERS = sizeof letters - 1, SYMBOLS = LETTERS + C10L_MAX_DIMS, ABSENT = -1 };

typedef struct reader {
    const char *equation;
    const char *at;
    int64_t uses[SYMBOLS]; /* by the operands */
    int32_t widest_ellipsis;
} reader;

/* What stands between two separators. */
typedef struct group {
    c10i_subscripts letters;
    int32_t ellipsis; /* how many letters come before it, or ABSENT */
    const char *start;
} group;

static c10l_status fail_at(const reader *in, const char *place, const char *problem) {
    return c10l_fail(C10L_ERROR_RUNTIME, "at position %td of the equation: %s",
                     place - in->equation, problem);
}

static c10l_status fail_character(const reader *in, const char *problem) {
    const unsigned char byte = (unsigned char)*in->at;
    const ptrdiff_t position = in->at - in->equation;
    if (byte > ' ' && byte <= '~')
        return c10l_fail(C10L_ERROR_RUNTIME, "at position %td of the equation: '%c' %s", position,
                         byte, problem);
    return c10l_fail(C10L_ERROR_RUNTIME, "at position %td of the equation: byte 0x%02X %s",
                     position, byte, problem);
}

static bool is_at_arrow(const reader *in) {
    return strncmp(in->at, "->", 2) == 0;
}

static c10l_status read_letter(reader *in, c10i_subscripts *read, bool is_output) {
    const char *letter = strchr(letters, *in->at);
    if (!letter)
        return fail_character(in, "is not a subscript, which must be in a-z or A-Z");
    const int symbol = (int)(letter - letters);
    if (is_output && in->uses[symbol] == 0)
        return fail_character(in, "is in the output, but in no operand");
    if (is_output && memchr(read->labels, symbol, (size_t)read->count))
        return fail_character(in, "is in the output twice");
    if (read->count == C10L_MAX_DIMS)
        return fail_at(in, in->at, "more subscripts than a tensor can have dimensions");
    read->labels[read->count++] = (uint8_t)symbol;
    in->at++;
    return C10L_OK;
}

static c10l_status read_ellipsis(reader *in, group *read) {
    if (strncmp(in->at, "...", 3) != 0)
        return fail_character(in, "is not part of an ellipsis");
    if (read->ellipsis != ABSENT)
        return fail_at(in, in->at, "a second ellipsis for one tensor");
    read->ellipsis = read->letters.count;
    in->at += 3;
    return C10L_OK;
}

static c10l_status read_group(reader *in, group *read, bool is_output) {
    *read = (group){.ellipsis = ABSENT, .start = in->at};
    while (*in->at && (is_output || (*in->at != ',' && !is_at_arrow(in)))) {
        if (*in->at == ' ')
            in->at++;
        else if (*in->at == '.')
            C10I_TRY(read_ellipsis(in, read));
        else
            C10I_TRY(read_letter(in, &read->letters, is_output));
    }
    return C10L_OK;
}

/* A symbol for each dimension, where the ellipsis stands for `width` of them. */
static c10i_subscripts spelled_out(const group *read, int32_t width) {
    c10i_subscripts all = {0};
    for (int32_t i = 0; i <= read->letters.count; i++) {
        while (i == read->ellipsis && width > 0)
            all.labels[all.count++] = (uint8_t)(LETTERS + --width);
        if (i < read->letters.count)
            all.labels[all.count++] = read->letters.labels[i];
    }
    return all;
}

static c10l_status read_operand(reader *in, int64_t number, const c10l_tensor *operand,
                                c10i_subscripts *symbols) {
    group read;
    C10I_TRY(read_group(in, &read, false));
    const int32_t width = operand->ndim - read.letters.count;
    if (width < 0 || (width > 0 && read.ellipsis == ABSENT))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "at position %td of the equation: %d subscripts for operand %" PRId64
                         ", which has shape %s",
                         read.start - in->equation, read.letters.count, number,
                         c10i_format_shape(operand).chars);
    *symbols = spelled_out(&read, width);
    for (int32_t d = 0; d < symbols->count; d++)
        in->uses[symbols->labels[d]]++;
    in->widest_ellipsis = (int32_t)c10i_max(in->widest_ellipsis, width);
    return C10L_OK;
}

static c10l_status read_operands(reader *in, c10l_tensors operands, c10i_subscripts *symbols) {
    for (int64_t i = 0; i < operands.count; i++) {
        C10I_TRY(read_operand(in, i, operands.items[i], &symbols[i]));
        const bool goes_on = *in->at == ',';
        if (goes_on != (i + 1 < operands.count))
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "at position %td of the equation: subscripts for %s operands than "
                             "the %" PRId64 " given",
                             in->at - in->equation, goes_on ? "more" : "fewer", operands.count);
        in->at += goes_on;
    }
    return C10L_OK;
}

/* With no arrow, the output is the ellipsis and then the letters that were used once. */
static c10l_status read_output(reader *in, c10i_subscripts *symbols) {
    group read = {.ellipsis = 0, .start = in->at};
    if (is_at_arrow(in)) {
        in->at += 2;
        C10I_TRY(read_group(in, &read, true));
    } else {
        for (int symbol = 0; symbol < LETTERS; symbol++) {
            if (in->uses[symbol] == 1)
                read.letters.labels[read.letters.count++] = (uint8_t)symbol;
        }
    }
    *symbols = spelled_out(&read, in->widest_ellipsis);
    return C10L_OK;
}

static c10l_status check_symbol_count(const reader *in) {
    int count = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        count += in->uses[symbol] > 0;
    if (count > C10L_MAX_DIMS)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the equation names %d different dimensions, and the limit is %d", count,
                         C10L_MAX_DIMS);
    return C10L_OK;
}

static void assign_labels(c10i_subscripts *subscripts, int8_t *label_of, c10i_labels *labels) {
    for (int32_t d = 0; d < subscripts->count; d++) {
        const int symbol = subscripts->labels[d];
        if (label_of[symbol] == ABSENT) {
            labels->letters[labels->count] = symbol < LETTERS ? letters[symbol] : '.';
            label_of[symbol] = (int8_t)labels->count++;
        }
        subscripts->labels[d] = (uint8_t)label_of[symbol];
    }
}

c10l_status c10i_parse_einsum(const char *equation, c10l_tensors operands,
                              c10i_subscripts *subscripts, c10i_labels *labels) {
    reader in = {.equation = equation, .at = equation};
    c10i_subscripts output;
    C10I_TRY(read_operands(&in, operands, subscripts));
    C10I_TRY(check_symbol_count(&in));
    C10I_TRY(read_output(&in, &output));

    int8_t label_of[SYMBOLS];
    memset(label_of, ABSENT, sizeof label_of);
    *labels = (c10i_labels){.output_count = output.count};
    assign_labels(&output, label_of, labels);
    for (int64_t i = 0; i < operands.count; i++)
        assign_labels(&subscripts[i], label_of, labels);
    return C10L_OK;
}
