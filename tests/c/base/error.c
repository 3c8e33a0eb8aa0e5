#include "support/test.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

TEST(success_and_release_leave_the_error_alone) {
    c10l_set_error(C10L_ERROR_VALUE, "100% mine");
    c10l_release(c10l_ones(INTS(2)));
    CHECK_ERROR(true, C10L_ERROR_VALUE, "100% mine");
    CHECK_OK(c10l_last_error());
    CHECK(strcmp(c10l_last_error_message(), "") == 0);
}

TEST(a_chain_reports_its_first_failure) {
    c10l_tensor *sum =
        c10l_defer(c10l_add(counting(C10L_FLOAT32, INTS(2)), counting(C10L_FLOAT32, INTS(3))));
    c10l_tensor *turned = c10l_defer(c10l_transpose(c10l_defer(c10l_exp(sum)), 0, 1));
    double value;
    CHECK_EQ(c10l_item_double(turned, &value), C10L_ERROR_RUNTIME);
    CHECK_EQ(c10l_dim(turned), -1);
    CHECK(!c10l_zeros_with(INTS(1), c10l_tensor_dtype(turned), c10l_tensor_device(turned)));
    CHECK(strcmp(c10l_last_error_message(),
                 "add: shapes [2] and [3] do not broadcast: sizes 2 and 3 meet at dimension 0") ==
          0);
    c10l_clear_error();
}

TEST(a_null_argument_is_named_when_nothing_is_pending) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2));
    CHECK_ERROR(!c10l_add(x, NULL), C10L_ERROR_VALUE, "add: argument 'other' is NULL");
    CHECK_ERROR(!c10l_view(x, NULL, 2), C10L_ERROR_VALUE, "view: argument 'size' is NULL");
    CHECK_ERROR(c10l_item_double(x, NULL), C10L_ERROR_VALUE, "item: argument 'value' is NULL");
    CHECK_ERROR(!c10l_add(x, C10L_NONE), C10L_ERROR_TYPE, "'other' must be Tensor, not None");
    CHECK_ERROR(c10l_fill_(x, NULL), C10L_ERROR_TYPE, "'value' must be Scalar, not None");
    CHECK_ERROR(!c10l_to(x, 99), C10L_ERROR_TYPE, "to: argument 'dtype' is no dtype: 99");
}

TEST(an_error_can_be_taken_and_restored) {
    CHECK(!c10l_error_take());
    c10l_fail(C10L_ERROR_INDEX, "number %d", 7);
    c10l_error *error = MADE(c10l_error_take());
    CHECK_OK(c10l_last_error());
    CHECK_EQ(c10l_error_status(error), C10L_ERROR_INDEX);
    CHECK(strcmp(c10l_error_message(error), "number 7") == 0);
    CHECK_ERROR(c10l_error_restore(error), C10L_ERROR_INDEX, "number 7");
}

TEST(an_error_that_cannot_be_taken_stays_pending) {
    c10l_set_error(C10L_ERROR_INDEX, "the first");
    fail_allocation_after(0);
    CHECK_ERROR(!c10l_error_take(), C10L_ERROR_INDEX, "the first");
}

TEST(a_long_message_is_cut_between_characters) {
    static const char euro[] = "\xE2\x82\xAC";
    char text[3001] = "x";
    for (size_t at = 1; at + sizeof euro < sizeof text; at += 3)
        memcpy(text + at, euro, sizeof euro);
    c10l_set_error(C10L_ERROR_VALUE, text);
    CHECK_ERROR(true, C10L_ERROR_VALUE, "\xE2\x82\xAC...");
}

static void *fail_on_this_thread(void *unused) {
    CHECK_OK(c10l_last_error());
    c10l_set_error(C10L_ERROR_TYPE, "theirs");
    return unused;
}

TEST(each_thread_has_its_own_error) {
    c10l_set_error(C10L_ERROR_VALUE, "mine");
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, fail_on_this_thread, NULL) == 0);
    pthread_join(thread, NULL);
    CHECK_ERROR(true, C10L_ERROR_VALUE, "mine");
}
