/* Choosing one notation for a tensor's elements, and writing each in it. */
#include "io/print_number.h"

#include "tensor/scalar.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef struct numeral {
    char chars[DBL_MAX_10_EXP + C10L_MAX_PRINT_PRECISION + 32];
} numeral;

static c10l_scalar value_at(const c10i_column *column, int64_t index) {
    return c10i_scalar_load(column->first + index * column->step, column->dtype);
}

/* printf writes the locale's decimal point, which may even have several bytes. */
static void use_plain_point(char *chars) {
    char *point = chars + strspn(chars, "-0123456789");
    const size_t length = strcspn(point, "0123456789e");
    if (length > 0) {
        *point = '.';
        memmove(point + 1, point + length, strlen(point + length) + 1);
    }
}

static void spell_float(numeral *out, const c10i_column *column, double value) {
    if (!isfinite(value)) {
        snprintf(out->chars, sizeof *out, "%s", isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    } else if (column->is_whole && !column->is_scientific) {
        snprintf(out->chars, sizeof *out, "%.0f.", value);
    } else {
        snprintf(out->chars, sizeof *out, column->is_scientific ? "%.*e" : "%.*f",
                 column->precision, value);
        use_plain_point(out->chars);
    }
}

static const char *spell(numeral *out, const c10i_column *column, c10l_scalar value) {
    if (value.kind == C10L_SCALAR_BOOL)
        return value.integer ? "True" : "False";
    if (value.kind == C10L_SCALAR_INT)
        snprintf(out->chars, sizeof *out, "%" PRId64, value.integer);
    else if (value.kind == C10L_SCALAR_UINT)
        snprintf(out->chars, sizeof *out, "%" PRIu64, (uint64_t)value.integer);
    else
        spell_float(out, column, value.real);
    return out->chars;
}

/* As in PyTorch, zeros, infinities and NaNs have no say in the format, not even in its width. */
static bool has_a_say(c10l_scalar value) {
    return value.kind != C10L_SCALAR_FLOAT || (isfinite(value.real) && value.real != 0);
}

static void choose_notation(c10i_column *column, c10l_notation wanted) {
    double least = INFINITY, most = 0;
    for (int64_t i = 0; i < column->count; i++) {
        const c10l_scalar value = value_at(column, i);
        if (has_a_say(value)) {
            least = fmin(least, fabs(value.real));
            most = fmax(most, fabs(value.real));
            column->is_whole &= value.real == ceil(value.real);
        }
    }
    if (most > 0 && wanted == C10L_NOTATION_AUTO)
        column->is_scientific = most / least > 1e3 || most > 1e8 || least < 1e-4;
    else if (most > 0)
        column->is_scientific = wanted == C10L_NOTATION_SCIENTIFIC;
}

void c10i_column_choose_format(c10i_column *column, const c10l_print_options *options) {
    column->is_scientific = false;
    column->is_whole = true;
    column->precision = (int)options->precision;
    column->width = 1;
    if (c10i_kind_of(column->dtype) == C10I_KIND_FLOAT)
        choose_notation(column, options->notation);
    for (int64_t i = 0; i < column->count; i++) {
        const c10l_scalar value = value_at(column, i);
        numeral out;
        if (has_a_say(value))
            column->width =
                (int)c10i_max(column->width, (int64_t)strlen(spell(&out, column, value)));
    }
}

void c10i_append_real(c10i_builder *text, const c10i_column *column, int64_t index) {
    numeral out;
    c10i_append(text, "%*s", column->width, spell(&out, column, value_at(column, index)));
}

void c10i_append_imaginary(c10i_builder *text, const c10i_column *column, int64_t index) {
    numeral out;
    const char *chars = spell(&out, column, value_at(column, index));
    c10i_append(text, "%s%sj", chars[0] == '-' ? "" : "+", chars);
}
