#include "support/faults.h"

#include <sys/wait.h>
#include <unistd.h>

static bool is_shared(const c10l_tensor *tensor) {
    return MADE(c10l_shared_memory_of(tensor)) != C10L_NONE;
}

TEST(a_forked_child_writes_to_a_shared_tensor) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    CHECK(!is_shared(x));
    CHECK_OK(c10l_share_memory_(&x, 1, true));
    const pid_t child = fork();
    if (child == 0)
        _exit(c10l_neg_(x) != C10L_OK);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK_VALUES(x, -0.0, -1, -2);
}

TEST(views_and_their_base_move_together_and_keep_their_counts_of_writes) {
    c10l_tensor *x = MADE(c10l_clone(counting(C10L_FLOAT32, INTS(2, 2))));
    c10l_tensor *row = MADE(c10l_select(x, 0, 1)), *data = MADE(c10l_untracked(x));
    CHECK_OK(c10l_neg_(row));
    CHECK_ERROR(c10l_share_memory_(TENSORS(row), false), C10L_ERROR_BUFFER, "others use");
    CHECK_ERROR(c10l_share_memory_(TENSORS(x, data), false), C10L_ERROR_BUFFER, "others use");
    CHECK(!is_shared(x));
    CHECK_OK(c10l_share_memory_(TENSORS(row, data, row), false));
    CHECK(is_shared(x) && c10l_shares_storage(x, row) && c10l_shares_storage(x, data));
    CHECK_OK(c10l_neg_(row));
    CHECK_OK(c10l_fill_(data, C10L_INT(7)));
    CHECK_EQ(c10l_tensor_version(x), 2);
    CHECK_VALUES(row, 7, 7);
}

TEST(a_tensor_that_is_left_keeps_the_old_memory) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2));
    c10l_tensor *left = MADE(c10l_detach(x));
    CHECK_OK(c10l_share_memory_(&x, 1, true));
    CHECK_OK(c10l_fill_(x, C10L_INT(7)));
    CHECK_VALUES(left, 0, 1);
}

static c10l_tensor *share_and_open_again(void *source) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_clone(source));
    c10l_tensor *data = x ? c10l_defer(c10l_untracked(x)) : NULL;
    if (!data)
        return NULL;
    const void *old = c10l_data(x);
    if (c10l_share_memory_(TENSORS(x, data), false) != C10L_OK) {
        CHECK(c10l_data(x) == old && c10l_data(data) == old);
        return NULL;
    }
    c10l_shared_memory *first = c10l_defer(c10l_shared_memory_of(x));
    if (!first)
        return NULL;
    c10l_shared_memory *second =
        c10l_defer(c10l_shared_memory_open(c10l_shared_memory_descriptor(first)));
    const c10l_tensor *bytes = second ? c10l_defer(c10l_shared_memory_tensor(second, 12)) : NULL;
    const c10l_tensor *view =
        bytes ? c10l_defer(c10l_storage_view(bytes, (int64_t[]){2}, NULL, 1, C10L_FLOAT32, 1))
              : NULL;
    return view ? c10l_clone((c10l_tensor *)view) : NULL;
}

TEST(a_failure_to_share_changes_nothing) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    CHECK_VALUES(MADE(share_and_open_again(x)), 1, 2);
    CHECK_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, share_and_open_again, x);
    CHECK_SURVIVES(FAULT_SHARED_MEMORY, C10L_ERROR_OUT_OF_MEMORY, share_and_open_again, x);
    CHECK_SURVIVES(FAULT_FILE, C10L_ERROR_OUT_OF_MEMORY, share_and_open_again, x);
}

TEST(shared_memory_outlasts_its_descriptor) {
    c10l_shared_memory *memory = MADE(c10l_shared_memory_new(2));
    CHECK_OK(c10l_shared_memory_close_descriptor(memory));
    CHECK_EQ(c10l_shared_memory_descriptor(memory), -1);
    CHECK_VALUES(MADE(c10l_shared_memory_tensor(memory, 2)), 0, 0);
    CHECK_ERROR(!c10l_shared_memory_tensor(memory, 3), C10L_ERROR_VALUE, "has 2 bytes, not 3");
}

TEST(storage_calls_refuse_bad_arguments) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(4));
    CHECK_ERROR(c10l_share_memory_(TENSORS(x, MADE(c10l_clone(x))), true), C10L_ERROR_VALUE,
                "one storage");
    CHECK_ERROR(c10l_share_memory_(TENSORS(x, NULL), true), C10L_ERROR_VALUE, "is NULL");
    CHECK_ERROR(!c10l_shared_memory_new(-1), C10L_ERROR_VALUE, "-1 bytes");
    CHECK_ERROR(!c10l_shared_memory_open(-1), C10L_ERROR_IO, "cannot open");
    CHECK_ERROR(!c10l_storage_view(x, (int64_t[]){2}, NULL, 1, C10L_FLOAT64, 1), C10L_ERROR_RUNTIME,
                "need 24 bytes, but the storage has 16");
    const c10l_tensor *odd = MADE(c10l_tensor_from_blob((char *)c10l_data(x) + 1, (int64_t[]){8},
                                                        NULL, 1, C10L_UINT8, false, x));
    CHECK_ERROR(!c10l_storage_view(odd, NULL, NULL, 0, C10L_FLOAT32, 0), C10L_ERROR_VALUE,
                "not aligned");
}
