/* In-place and out forms. */
#include "support/test.h"

#include <stdio.h>
#include <string.h>

TEST(inputs_are_read_as_they_were_before_the_write) {
    c10l_tensor *a = MADE(c10l_ones(INTS(2, 3)));
    CHECK_OK(c10l_sub_(a, MADE(c10l_narrow(a, 1, 0, 1))));
    CHECK_VALUES(a, 0, 0, 0, 0, 0, 0);

    c10l_tensor *b = counting(C10L_FLOAT32, INTS(5));
    CHECK_OK(c10l_copy_(MADE(c10l_narrow(b, 0, 1, 4)), MADE(c10l_narrow(b, 0, 0, 4))));
    CHECK_VALUES(b, 0, 0, 1, 2, 3);

    c10l_tensor *square = counting(C10L_INT32, INTS(2, 2));
    CHECK_OK(c10l_add_(square, MADE(c10l_t(square))));
    CHECK_VALUES(square, 0, 3, 3, 6);
    CHECK_EQ(c10l_tensor_version(square), 1);
}

TEST(overlap_is_seen_between_two_borrowings_of_one_array) {
    enum { COUNT = 100 };
    float data[COUNT + 1];
    for (int i = 0; i <= COUNT; i++)
        data[i] = 1;
    const int64_t size = COUNT;
    c10l_tensor *early =
        MADE(c10l_tensor_from_blob(data, &size, NULL, 1, C10L_FLOAT32, false, C10L_NONE));
    c10l_tensor *late =
        MADE(c10l_tensor_from_blob(data + 1, &size, NULL, 1, C10L_FLOAT32, false, C10L_NONE));
    CHECK_OK(c10l_add_(late, early));
    for (int i = 1; i <= COUNT; i++)
        CHECK(data[i] == 2);
}

TEST(a_refused_write_changes_nothing) {
    c10l_tensor *x = counting(C10L_INT32, INTS(3));
    c10l_tensor *expanded = MADE(c10l_expand(x, INTS(2, 3)));
    CHECK_ERROR(c10l_add_(x, expanded), C10L_ERROR_RUNTIME, "add_: the result has shape [2, 3]");
    CHECK_ERROR(c10l_add_(expanded, x), C10L_ERROR_RUNTIME, "refers to a single memory location");
    CHECK_ERROR(c10l_mul_scalar_(x, C10L_FLOAT(0.5)), C10L_ERROR_RUNTIME,
                "float32 can't be cast to the output type int32");
    CHECK_ERROR(c10l_fill_(x, C10L_FLOAT(1e10)), C10L_ERROR_RUNTIME,
                "1e+10 cannot be converted to int32");
    CHECK_ERROR(c10l_add_alpha_(x, x, C10L_FLOAT(0.5)), C10L_ERROR_RUNTIME,
                "alpha cannot be the non-integer 0.5");
    CHECK_VALUES(x, 0, 1, 2);
    CHECK_EQ(c10l_tensor_version(x), 0);
    CHECK_OK(c10l_fill_(expanded, C10L_INT(7)));
    CHECK_VALUES(x, 7, 7, 7);
}

TEST(read_only_memory_is_respected_through_views) {
    static const float data[] = {1, 2};
    c10l_tensor *x = MADE(c10l_tensor_from_blob((void *)data, (int64_t[]){2}, NULL, 1, C10L_FLOAT32,
                                                true, C10L_NONE));
    CHECK_ERROR(c10l_zero_(MADE(c10l_select(x, 0, 0))), C10L_ERROR_RUNTIME,
                "zero_: the tensor's memory is read-only");
    CHECK_ERROR(c10l_neg_out(x, x), C10L_ERROR_RUNTIME, "read-only");
    CHECK_OK(c10l_neg_(MADE(c10l_clone(x))));
}

TEST(an_inference_tensor_is_written_only_in_inference_mode) {
    c10l_tensor *normal = MADE(c10l_ones(INTS(2)));
    const c10l_guard mode = c10l_inference_mode_begin(true);
    c10l_tensor *x = MADE(c10l_ones(INTS(2)));
    CHECK_OK(c10l_add_(x, x));
    CHECK_OK(c10l_add_(normal, x));
    CHECK(!c10l_is_inference(MADE(c10l_detach(normal))));
    CHECK_OK(c10l_guard_end(mode));

    CHECK_EQ(c10l_tensor_version(normal), 1);
    CHECK_ERROR(c10l_tensor_version(x) < 0, C10L_ERROR_RUNTIME, "no version counter");
    CHECK_ERROR(c10l_add_(MADE(c10l_detach(x)), normal), C10L_ERROR_RUNTIME,
                "add_: an inference tensor cannot be updated");
    CHECK_VALUES(x, 2, 2);
    CHECK(!c10l_is_inference(MADE(c10l_add(x, x))));
}

static char last_warning[256];

static void keep_warning(const char *message) {
    snprintf(last_warning, sizeof last_warning, "%s", message);
}

TEST(out_is_converted_and_resized) {
    c10l_set_warning_handler(keep_warning);
    c10l_tensor *x = counting(C10L_INT32, INTS(2, 2));
    c10l_tensor *out = MADE(c10l_empty_with(INTS(0), C10L_FLOAT64, C10L_CPU));
    CHECK_OK(c10l_mul_out(out, x, x));
    CHECK_SHAPE(out, 2, 2);
    CHECK_VALUES(out, 0, 1, 4, 9);
    CHECK(c10l_tensor_dtype(out) == C10L_FLOAT64 && last_warning[0] == '\0');

    CHECK_OK(c10l_neg_out(out, MADE(c10l_select(out, 0, 1))));
    CHECK_VALUES(out, -4, -9);
    CHECK_EQ(c10l_tensor_version(out), 2);
    CHECK(strstr(last_warning, "[2, 2] was resized to [2]"));
    c10l_set_warning_handler(NULL);
}

/* The write needs a temporary, and must happen wholly or not at all. */
static c10l_tensor *subtract_first_column(void *unused) {
    (void)unused;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_ones(INTS(300, 100)));
    c10l_tensor *out = c10l_defer(c10l_empty(INTS(0)));
    const c10l_status status = c10l_sub_(x, c10l_defer(c10l_narrow(x, 1, 0, 1)));
    for (int64_t i = 0; x && i < c10l_numel(x); i++)
        CHECK(((float *)c10l_data(x))[i] == (status == C10L_OK ? 0 : 1));
    return status == C10L_OK && c10l_exp_out(out, x) == C10L_OK ? c10l_retain(out) : NULL;
}

TEST(writes_survive_failed_allocations) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(subtract_first_column, NULL);
}
