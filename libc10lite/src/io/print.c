/* A tensor as text: its nested rows, and the suffixes after them. */
#include "device/allocator.h"
#include "device/registry.h"
#include "io/print_number.h"
#include "tensor/reassign.h"
#include "tensor/tensor.h"

#include <errno.h>
#include <inttypes.h>

static const char prefix[] = "tensor(";
enum { INDENT = sizeof prefix - 1 };

typedef struct print_state {
    const c10l_tensor *tensor;
    const c10l_print_options *options;
    int64_t shown[C10L_MAX_DIMS]; /* how many indices of each dimension */
    char *elements;               /* the shown ones, in host memory */
    int64_t next;                 /* the one to read or write next */
    bool is_complex;
    c10i_column real, imaginary;
    c10i_builder text;
} print_state;

static bool is_shortened(const print_state *printer, int32_t dim) {
    return printer->shown[dim] < printer->tensor->sizes[dim];
}

/* Copies the shown elements below `offset`, from dimension `dim` inwards. */
static c10l_status read_shown(print_state *printer, int32_t dim, int64_t offset) {
    const c10l_tensor *tensor = printer->tensor;
    if (dim == tensor->ndim) {
        const int64_t size = c10i_item_size(tensor->dtype);
        return c10i_read_memory(tensor->device, printer->elements + size * printer->next++,
                                tensor->data + size * offset, (size_t)size);
    }
    const int64_t shown = printer->shown[dim];
    for (int64_t i = 0; i < shown; i++) {
        const int64_t index = i < shown / 2 ? i : i + (tensor->sizes[dim] - shown);
        C10I_TRY(read_shown(printer, dim + 1, offset + index * tensor->strides[dim]));
    }
    return C10L_OK;
}

static void append_element(print_state *printer) {
    c10i_append_real(&printer->text, &printer->real, printer->next);
    if (printer->is_complex)
        c10i_append_imaginary(&printer->text, &printer->imaginary, printer->next);
    printer->next++;
}

static int64_t elements_per_line(const print_state *printer) {
    const int64_t room = printer->options->line_width - (INDENT + printer->tensor->ndim - 1);
    const int64_t imaginary_width = printer->is_complex ? printer->imaginary.width + 1 : 0;
    return c10i_max(room / (printer->real.width + imaginary_width + 2), 1);
}

/* What comes between two items of a dimension. The outer ones have more blank lines. */
static void append_separator(print_state *printer, int32_t dim, int64_t position) {
    const int32_t inner_dims = printer->tensor->ndim - 1 - dim;
    const bool breaks = inner_dims > 0 || position % elements_per_line(printer) == 0;
    c10i_append(&printer->text, ",");
    for (int32_t i = 0; breaks && i < c10i_max(inner_dims, 1); i++)
        c10i_append(&printer->text, "\n");
    c10i_append(&printer->text, "%*s", breaks ? INDENT + dim + 1 : 1, "");
}

static void append_block(print_state *printer, int32_t dim) {
    if (dim == printer->tensor->ndim) {
        append_element(printer);
        return;
    }
    const int64_t shown = printer->shown[dim];
    const bool has_gap = is_shortened(printer, dim);
    const bool is_row = dim == printer->tensor->ndim - 1;
    c10i_append(&printer->text, "[");
    for (int64_t i = 0; i < shown + has_gap && !printer->text.failed; i++) {
        if (i > 0)
            append_separator(printer, dim, i);
        if (has_gap && i == shown / 2)
            c10i_append(&printer->text, "%s...", is_row && shown > 0 ? " " : "");
        else
            append_block(printer, dim + 1);
    }
    c10i_append(&printer->text, "]");
}

static c10l_status append_values(print_state *printer) {
    const c10l_tensor *tensor = printer->tensor;
    const c10l_print_options *options = printer->options;
    int64_t count = 1;
    for (int32_t d = 0; d < tensor->ndim; d++) {
        const bool shortens = tensor->numel > options->threshold &&
                              c10i_ceil_div(tensor->sizes[d], 2) > options->edge_items;
        printer->shown[d] = shortens ? 2 * options->edge_items : tensor->sizes[d];
        count *= printer->shown[d];
    }
    const int64_t size = c10i_item_size(tensor->dtype);
    printer->elements = c10i_malloc((size_t)(count * size));
    C10I_TRY(c10i_status_of(printer->elements));
    C10I_TRY(read_shown(printer, 0, 0));

    printer->real = (c10i_column){.first = printer->elements,
                                  .count = count,
                                  .step = size,
                                  .dtype = c10i_real_dtype(tensor->dtype)};
    c10i_column_choose_format(&printer->real, options);
    printer->is_complex = c10i_kind_of(tensor->dtype) == C10I_KIND_COMPLEX;
    if (printer->is_complex) {
        printer->imaginary = printer->real;
        printer->imaginary.first += size / 2;
        c10i_column_choose_format(&printer->imaginary, options);
    }
    printer->next = 0;
    append_block(printer, 0);
    return C10L_OK;
}

/* The text that follows the values, and PyTorch's measure of its last line. */
typedef struct suffix_line {
    c10i_builder *text;
    int64_t line_width;
    int64_t used;
} suffix_line;

static void append_suffix(suffix_line *tail, const char *suffix) {
    const int64_t length = (int64_t)strlen(suffix);
    const bool fits = tail->used + length + 2 <= tail->line_width;
    c10i_append(tail->text, ",%s%*s%s", fits ? "" : "\n", fits ? 1 : INDENT, "", suffix);
    tail->used = (fits ? tail->used + 2 : INDENT) + length;
}

static void append_size(suffix_line *tail, const c10l_tensor *tensor) {
    c10i_builder size = {0};
    c10i_append(&size, "size=(");
    for (int32_t d = 0; d < tensor->ndim; d++)
        c10i_append(&size, "%s%" PRId64, d ? ", " : "", tensor->sizes[d]);
    c10i_append(&size, "%s)", tensor->ndim == 1 ? "," : "");
    if (size.failed)
        tail->text->failed = true;
    else
        append_suffix(tail, size.chars);
    free(size.chars);
}

/* Whether `tensor(values)` would have this dtype. */
static bool is_implied(c10l_dtype dtype, bool has_values) {
    const c10l_dtype floating = c10l_get_default_dtype();
    const c10l_dtype complex_dtype = floating == C10L_FLOAT64 ? C10L_COMPLEX128 : C10L_COMPLEX64;
    return dtype == floating ||
           (has_values && (dtype == complex_dtype || dtype == C10L_INT64 || dtype == C10L_BOOL));
}

static bool is_meta(const c10l_tensor *tensor) {
    return c10i_device_type(tensor->device) == C10L_DEVICE_TYPE_META;
}

static void append_suffixes(print_state *printer, const char *const *extra, int64_t extra_count) {
    const c10l_tensor *tensor = printer->tensor;
    c10i_builder *text = &printer->text;
    const char *newline = strrchr(text->chars, '\n');
    const int64_t last_line = (int64_t)strlen(newline ? newline + 1 : text->chars);
    suffix_line tail = {text, printer->options->line_width, last_line + 2};

    if (tensor->device != C10L_CPU) {
        c10i_text device = {""};
        c10i_text_append(&device, "device='%s'", c10i_format_device(tensor->device).chars);
        append_suffix(&tail, device.chars);
    }
    if (is_meta(tensor) ||
        (tensor->numel == 0 ? tensor->ndim != 1 : printer->options->edge_items == 0))
        append_size(&tail, tensor);
    if (!is_implied(tensor->dtype, tensor->numel > 0 && !is_meta(tensor))) {
        c10i_text dtype = {""};
        c10i_text_append(&dtype, "dtype=c10lite.%s", c10l_dtype_name(tensor->dtype));
        append_suffix(&tail, dtype.chars);
    }
    for (int64_t i = 0; i < extra_count; i++)
        append_suffix(&tail, extra[i]);
    c10i_append(text, ")");
}

static c10l_status check_option(const char *name, int64_t value, int64_t most) {
    if (value >= 0 && value <= most)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE,
                     "tensor_to_string_with: %s is %" PRId64 ", not from 0 to %" PRId64, name,
                     value, most);
}

static c10l_status check_arguments(const c10l_tensor *tensor, const c10l_print_options *options,
                                   const char *const *suffixes, int64_t suffix_count) {
    if (!c10i_is_object(tensor) || !options)
        return c10i_null_argument("tensor_to_string_with", options ? "tensor" : "options");
    for (int64_t i = 0; i < suffix_count; i++) {
        if (!suffixes || !suffixes[i])
            return c10i_null_argument("tensor_to_string_with", "suffixes");
    }
    C10I_TRY(
        c10i_check_struct_size("tensor_to_string_with", options->struct_size, sizeof *options));
    C10I_TRY(check_option("precision", options->precision, C10L_MAX_PRINT_PRECISION));
    C10I_TRY(check_option("edge_items", options->edge_items, INT64_MAX));
    C10I_TRY(check_option("line_width", options->line_width, INT64_MAX));
    return check_option("notation", options->notation, C10L_NOTATION_SCIENTIFIC);
}

c10l_string *c10l_tensor_to_string_with(const c10l_tensor *tensor,
                                        const c10l_print_options *options,
                                        const char *const *suffixes, int64_t suffix_count) {
    if (check_arguments(tensor, options, suffixes, suffix_count) != C10L_OK)
        return NULL;
    C10I_USE(tensor);
    print_state printer = {.tensor = tensor, .options = options};
    c10i_append(&printer.text, "%s", prefix);
    if (is_meta(tensor) || tensor->numel == 0)
        c10i_append(&printer.text, "%s", is_meta(tensor) ? "..." : "[]");
    else if (append_values(&printer) != C10L_OK)
        printer.text.failed = true;
    free(printer.elements);
    if (!printer.text.failed)
        append_suffixes(&printer, suffixes, suffix_count);
    c10l_string *string = c10i_builder_finish(&printer.text);
    if (!string)
        c10i_error_add_context("tensor_to_string_with");
    return string;
}

const c10l_print_options *c10l_default_print_options(void) {
    static const c10l_print_options defaults = {.struct_size = sizeof defaults,
                                                .precision = 4,
                                                .threshold = 1000,
                                                .edge_items = 3,
                                                .line_width = 80};
    return &defaults;
}

c10l_string *c10l_tensor_to_string(const c10l_tensor *tensor) {
    return c10l_tensor_to_string_with(tensor, c10l_default_print_options(), NULL, 0);
}

c10l_status c10l_tensor_print(const c10l_tensor *tensor, FILE *stream) {
    if (!stream)
        return c10i_null_argument("tensor_print", "stream");
    c10l_string *string = c10l_tensor_to_string(tensor);
    C10I_TRY(c10i_status_of(string));
    const c10l_status status = fprintf(stream, "%s\n", c10l_string_chars(string)) >= 0
                                   ? C10L_OK
                                   : c10l_fail(C10L_ERROR_IO, "tensor_print: %s", strerror(errno));
    c10l_release(string);
    return status;
}
