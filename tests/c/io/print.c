/* The layout is tested in tests/py/io, and compared with PyTorch's in tests/parity. */
#include "support/test.h"

#include <string.h>

static bool says(c10l_string *string, const char *expected) {
    return strcmp(c10l_string_chars(MADE(string)), expected) == 0;
}

TEST(a_tensor_becomes_text) {
    c10l_tensor *x = counting(C10L_FLOAT64, INTS(2, 2));
    CHECK(says(c10l_tensor_to_string(x), "tensor([[0., 1.],\n"
                                         "        [2., 3.]], dtype=c10lite.float64)"));
    CHECK_ERROR(!c10l_tensor_to_string(NULL), C10L_ERROR_VALUE, "'tensor' is NULL");
}

TEST(suffixes_follow_and_wrap) {
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(0.25, 1));
    c10l_print_options options = *c10l_default_print_options();
    options.precision = 2;
    options.line_width = 32;
    CHECK(says(
        c10l_tensor_to_string_with(x, &options, LIST_OF(const char *const, "a=1", "grad_fn=<Add>")),
        "tensor([0.25, 1.00], a=1,\n       grad_fn=<Add>)"));
    CHECK_ERROR(!c10l_tensor_to_string_with(x, &options, NULL, 1), C10L_ERROR_VALUE,
                "'suffixes' is NULL");
    options.edge_items = -1;
    CHECK_ERROR(!c10l_tensor_to_string_with(x, &options, NULL, 0), C10L_ERROR_VALUE,
                "edge_items is -1");
}

TEST(the_longest_number_fits) {
    c10l_print_options options = *c10l_default_print_options();
    options.precision = C10L_MAX_PRINT_PRECISION;
    options.notation = C10L_NOTATION_FIXED;
    c10l_tensor *x = vector_of(C10L_FLOAT64, REALS(-1.7e308, 0.5));
    const char *text = c10l_string_chars(MADE(c10l_tensor_to_string_with(x, &options, NULL, 0)));
    CHECK_EQ((int64_t)strcspn(text, ","), (int64_t)strlen("tensor([-.") + 309 + options.precision);
}

TEST(a_tensor_is_printed_to_a_stream) {
    char written[32] = "";
    c10l_tensor *x = counting(C10L_INT64, INTS(3));
    FILE *stream = fmemopen(written, sizeof written, "w");
    CHECK(stream);
    CHECK_OK(c10l_tensor_print(x, stream));
    fclose(stream);
    CHECK(strcmp(written, "tensor([0, 1, 2])\n") == 0);

    stream = fmemopen(written, sizeof written, "r");
    CHECK(stream);
    CHECK_ERROR(c10l_tensor_print(x, stream), C10L_ERROR_IO, "tensor_print");
    fclose(stream);
}

static c10l_tensor *format_and_keep(void *tensor) {
    c10l_string *string = c10l_tensor_to_string(tensor);
    c10l_tensor *result = string ? c10l_retain(tensor) : NULL;
    c10l_release(string);
    return result;
}

TEST(printing_survives_allocation_failures) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(format_and_keep, counting(C10L_COMPLEX64, INTS(40, 40)));
    CHECK_SURVIVES_ALLOCATION_FAILURES(format_and_keep, counting(C10L_INT8, INTS(0, 2)));
}
