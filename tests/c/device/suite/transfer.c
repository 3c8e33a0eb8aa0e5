#include "device/suite/fixture.h"

#include <pthread.h>
#include <unistd.h>

DEVICE_TEST(item_reads_every_dtype_and_waits_for_its_own_stream_only) {
    c10l_tensor *flag = hold(side_stream(other_index()));
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        c10l_tensor *host = counting(dtype, INTS(3));
        c10l_scalar found = {0};
        c10l_scalar expected = {0};
        CHECK_OK(
            c10l_item(MADE(c10l_select(moved_to(host, device_at(other_index())), 0, 2)), &found));
        CHECK_OK(c10l_item(MADE(c10l_select(host, 0, 2)), &expected));
        CHECK(found.kind == expected.kind && found.integer == expected.integer &&
              found.real == expected.real && found.imag == expected.imag);
    }
    bool is_done;
    CHECK(c10l_device_query(device_at(other_index()), &is_done) == C10L_OK && !is_done);
    let_go(flag);
}

/* Views of a 6 by 3000 tensor that all have the shape 3 by 2. */
static c10l_tensor *layout_of(c10l_tensor *whole, int which) {
    const int64_t strides[][2] = {{2, 1}, {1, 3}, {5, 1}, {6000, 2000}, {0, 1}};
    return MADE(c10l_as_strided(whole, INTS(3, 2), strides[which], 2, (int64_t[]){7}));
}

DEVICE_TEST(any_layout_and_dtype_moves_between_any_two_places) {
    const c10l_device places[] = {C10L_CPU, device_at(0), device_at(other_index())};
    c10l_tensor *source = counting(C10L_INT32, INTS(6, 3000));
    for (int i = 0; i < 3 * 3 * 5 * 4 * 2; i++) {
        C10L_SCOPED(c10l_scope_begin());
        const int from = i / 9 % 5;
        const int to = i / 45 % 4;
        const c10l_dtype dtype = i < 180 ? C10L_INT32 : C10L_FLOAT32;
        c10l_tensor *expected = MADE(c10l_full_with(INTS(6, 3000), C10L_INT(-1), dtype, C10L_CPU));
        c10l_tensor *target = MADE(c10l_to_device(expected, dtype, places[i % 3], true));
        CHECK_OK(c10l_copy_(layout_of(expected, to), layout_of(source, from)));
        CHECK_OK(c10l_copy_(layout_of(target, to),
                            layout_of(moved_to(source, places[i / 3 % 3]), from)));
        CHECK(same_bits(on_host(target), expected));
    }
}

DEVICE_TEST(a_non_blocking_upload_keeps_what_it_reads) {
    c10l_tensor *flag = hold(c10l_current_stream(device_at(0)));
    c10l_tensor *pageable = vector_of(C10L_FLOAT32, REALS(1, 2));
    c10l_tensor *pinned = c10l_pin_memory(pageable, tested_type());
    CHECK(c10l_is_pinned(pinned) && !c10l_is_pinned(pageable));
    c10l_tensor *same = c10l_pin_memory(pinned, -1);
    CHECK(same == pinned);
    c10l_release(same);
    c10l_tensor *first = MADE(c10l_to_async(pageable, C10L_DTYPE_AUTO, device_at(0), false));
    c10l_tensor *second = MADE(c10l_to_async(pinned, C10L_DTYPE_AUTO, device_at(0), false));
    c10l_release(pinned);
    CHECK_OK(c10l_zero_(pageable));
    for (int i = 0; i < 3; i++)
        MADE(c10l_pin_memory(pageable, tested_type()));
    CHECK(!is_idle(c10l_current_stream(device_at(0))));
    let_go(flag);
    CHECK_VALUES(on_host(first), 1, 2);
    CHECK_VALUES(on_host(second), 1, 2);
}

DEVICE_TEST(a_non_blocking_download_arrives_in_pinned_memory_later) {
    const c10l_stream stream = c10l_current_stream(device_at(0));
    c10l_tensor *x = floats_on(0, REALS(1, 2));
    c10l_tensor *zeros = vector_of(C10L_FLOAT32, REALS(0, 0));
    c10l_tensor *target = MADE(c10l_pin_memory(zeros, tested_type()));
    c10l_tensor *flag = hold(stream);
    c10l_tensor *result = MADE(c10l_to_async(x, C10L_DTYPE_AUTO, C10L_CPU, false));
    c10l_release(c10l_to_async(x, C10L_DTYPE_AUTO, C10L_CPU, false));
    c10l_tensor *later = MADE(c10l_pin_memory(zeros, tested_type()));
    CHECK_OK(c10l_copy_async_(target, x));
    CHECK_VALUES(target, 0, 0);
    let_go(flag);
    CHECK_OK(c10l_stream_synchronize(stream));
    CHECK(c10l_is_pinned(result));
    CHECK_VALUES(result, 1, 2);
    CHECK_VALUES(target, 1, 2);
    CHECK_VALUES(later, 0, 0);
}

static void *let_go_soon(void *flag) {
    usleep(20000);
    let_go(flag);
    return NULL;
}

DEVICE_TEST(an_upload_that_converts_comes_after_the_download_of_its_source) {
    c10l_tensor *x = floats_on(0, REALS(11, 12));
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, let_go_soon, hold(c10l_current_stream(device_at(0)))),
             0);
    c10l_tensor *host = MADE(c10l_to_async(x, C10L_DTYPE_AUTO, C10L_CPU, false));
    c10l_tensor *back = MADE(c10l_to_async(host, C10L_FLOAT64, device_at(0), false));
    CHECK_EQ(pthread_join(thread, NULL), 0);
    CHECK_VALUES(on_host(back), 11, 12);
}

DEVICE_TEST(misuse_of_memory_is_refused) {
    c10l_tensor *x = floats_on(0, REALS(1, 2));
    c10l_tensor *host = vector_of(C10L_FLOAT32, REALS(1, 2, 3));
    CHECK_ERROR(!c10l_pin_memory(x, -1), C10L_ERROR_RUNTIME, "only a CPU tensor");
    CHECK_ERROR(c10l_record_stream(host, side_stream(0)), C10L_ERROR_RUNTIME, "is on cpu");
    CHECK_ERROR(c10l_copy_(x, host), C10L_ERROR_RUNTIME, "[3]");
    CHECK_ERROR(c10l_copy_(MADE(c10l_expand(x, INTS(2, 2))), on_host(x)), C10L_ERROR_RUNTIME, "");
    CHECK_VALUES(on_host(x), 1, 2);
}

static c10l_tensor *round_trip(void *host) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_to_async(host, C10L_DTYPE_AUTO, device_at(0), false));
    c10l_tensor *y = c10l_defer(
        c10l_to_device(c10l_defer(c10l_fmod(x, x)), C10L_INT32, device_at(other_index()), false));
    return c10l_to_device(y, C10L_DTYPE_AUTO, C10L_CPU, false);
}

DEVICE_TEST(any_allocation_may_fail_on_the_way) {
    c10l_tensor *host = vector_of(C10L_FLOAT32, REALS(1, 2));
    for (int64_t count = 0, failures = 0; failures >= count - 20; count++) {
        fail_allocation_after(count);
        c10l_tensor *result = round_trip(host);
        fail_allocation_after(-1);
        if (result)
            CHECK_VALUES(MADE(result), 0, 0);
        else
            CHECK_ERROR(++failures, C10L_ERROR_OUT_OF_MEMORY, "");
        CHECK_OK(c10l_empty_cache(tested_type()));
        CHECK_EQ(stats_of(0).reserved_bytes.current, 0);
    }
}
