#include "support/test.h"

#include <pthread.h>
#include <string.h>

/* Another library's vector of three floats, which counts the calls of its deleter. */
typedef struct lent {
    c10l_dl_managed managed;
    int64_t size, stride;
    float data[4];
    int deletions;
} lent;

static void count_deletion(c10l_dl_managed *managed) {
    ((lent *)managed)->deletions++;
}

static c10l_dl_tensor *lend(lent *loan) {
    *loan = (lent){.size = 3, .stride = 1, .data = {1, 2, 3, 4}};
    loan->managed = (c10l_dl_managed){
        .version = {1, 0},
        .deleter = count_deletion,
        .dl_tensor = {loan->data,
                      {C10L_DL_CPU, 0},
                      1,
                      {C10L_DL_FLOAT, 32, 1},
                      &loan->size,
                      &loan->stride,
                      0},
    };
    return &loan->managed.dl_tensor;
}

static c10l_tensor *borrow(lent *loan, c10l_dl_copy copy) {
    return c10l_from_dlpack(&loan->managed, copy);
}

TEST(every_dtype_goes_out_and_back_with_no_copy) {
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        c10l_tensor *x = MADE(c10l_select(counting(dtype, INTS(2, 3, 4)), 2, 1));
        c10l_tensor *const results[] = {
            MADE(c10l_from_dlpack(c10l_to_dlpack(x, false), C10L_DL_COPY_NEVER)),
            MADE(c10l_from_dlpack_legacy(c10l_to_dlpack_legacy(x, false), C10L_DL_COPY_NEVER)),
        };
        for (int i = 0; i < COUNT_OF(results); i++)
            CHECK(c10l_data(results[i]) == c10l_data(x) && same_bits(results[i], x));
    }
}

TEST(an_export_says_what_it_is) {
    lent loan;
    lend(&loan);
    loan.managed.flags = C10L_DL_READ_ONLY;
    c10l_tensor *x = borrow(&loan, C10L_DL_COPY_NEVER);
    CHECK_ERROR(c10l_zero_(x), C10L_ERROR_RUNTIME, "read-only");
    CHECK_ERROR(!c10l_to_dlpack_legacy(x, false), C10L_ERROR_BUFFER, "read-only");
    c10l_dl_managed *shared = c10l_to_dlpack(x, false), *copied = c10l_to_dlpack(x, true);
    c10l_release(x);
    CHECK(shared->flags == C10L_DL_READ_ONLY && shared->dl_tensor.data == loan.data);
    CHECK(copied->flags == C10L_DL_IS_COPIED && copied->dl_tensor.data != loan.data);
    CHECK(shared->version.major == 1 && loan.deletions == 0);
    shared->deleter(shared);
    CHECK_EQ(loan.deletions, 1);

    void *data = copied->dl_tensor.data;
    CHECK(c10l_data(MADE(c10l_from_dlpack(copied, C10L_DL_COPY_ALWAYS))) == data);
    c10l_dl_managed *empty = c10l_to_dlpack(counting(C10L_INT8, INTS(0, 2)), false);
    CHECK(empty->dl_tensor.data == NULL && empty->dl_tensor.strides != NULL);
    CHECK_SHAPE(MADE(c10l_from_dlpack(empty, C10L_DL_COPY_NEVER)), 0, 2);
}

static void *release_on_thread(void *tensor) {
    c10l_release(tensor);
    return NULL;
}

TEST(the_deleter_runs_once_after_the_last_view_on_any_thread) {
    lent loan;
    c10l_dl_tensor *given = lend(&loan);
    given->byte_offset = sizeof(float);
    given->strides = NULL;
    c10l_tensor *x = borrow(&loan, C10L_DL_COPY_NEVER);
    CHECK_VALUES(x, 2, 3, 4);
    c10l_tensor *view = c10l_select(x, 0, 1);
    c10l_release(x);
    CHECK_EQ(loan.deletions, 0);
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, release_on_thread, view), 0);
    CHECK_EQ(pthread_join(thread, NULL), 0);
    CHECK_EQ(loan.deletions, 1);

    lend(&loan);
    loan.managed.deleter = NULL;
    CHECK_VALUES(MADE(borrow(&loan, C10L_DL_COPY_ALWAYS)), 1, 2, 3);
}

static c10l_tensor *borrow_reversed(void *copy) {
    lent loan;
    lend(&loan)->byte_offset = 2 * sizeof(float);
    loan.stride = -1;
    c10l_tensor *x = borrow(&loan, *(c10l_dl_copy *)copy);
    CHECK_EQ(loan.deletions, 1);
    return x;
}

TEST(reversed_or_misaligned_data_is_copied) {
    c10l_dl_copy if_needed = C10L_DL_COPY_IF_NEEDED, never = C10L_DL_COPY_NEVER;
    CHECK_VALUES(MADE(borrow_reversed(&if_needed)), 3, 2, 1);
    CHECK_ERROR(!borrow_reversed(&never), C10L_ERROR_BUFFER, "negative stride");
    CHECK_SURVIVES_ALLOCATION_FAILURES(borrow_reversed, &if_needed);

    lent loan;
    lend(&loan)->byte_offset = 1;
    memmove((char *)loan.data + 1, loan.data, 3 * sizeof(float));
    CHECK_VALUES(MADE(borrow(&loan, if_needed)), 1, 2, 3);
    CHECK_ERROR(!borrow(&loan, never), C10L_ERROR_BUFFER, "misaligned");
}

static bool is_refused(lent *loan) {
    return !borrow(loan, C10L_DL_COPY_IF_NEEDED) && loan->deletions == 1;
}

TEST(what_cannot_be_imported_is_deleted) {
    lent loan;
    lend(&loan)->device.device_type = 8; /* Metal */
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "device type 8");
    lend(&loan)->dtype.lanes = 4;
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "4 lanes");
    lend(&loan)->ndim = 65;
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "not 65");
    lend(&loan)->shape = NULL;
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "shape is NULL");
    lend(&loan)->data = NULL;
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "data is NULL");
    lend(&loan)->shape[0] = -1;
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "negative size");
    lend(&loan)->strides[0] = INT64_MIN;
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "overflow");
    loan.deletions = 0;
    loan.managed.version.major = 2;
    CHECK_ERROR(is_refused(&loan), C10L_ERROR_BUFFER, "from_dlpack: DLPack version 2");
    CHECK_ERROR(!c10l_from_dlpack(c10l_to_dlpack(NULL, false), 0), C10L_ERROR_VALUE,
                "to_dlpack: argument 'tensor' is NULL");
}

static c10l_tensor *round_trip(void *tensor) {
    c10l_tensor *first = c10l_from_dlpack(c10l_to_dlpack(tensor, true), C10L_DL_COPY_NEVER);
    c10l_tensor *second =
        c10l_from_dlpack_legacy(c10l_to_dlpack_legacy(first, false), C10L_DL_COPY_NEVER);
    c10l_release(first);
    return second;
}

TEST(dlpack_survives_allocation_failures) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(round_trip, counting(C10L_FLOAT32, INTS(2, 3)));
}
