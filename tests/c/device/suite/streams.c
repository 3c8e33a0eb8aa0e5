#include "device/suite/fixture.h"

#include <sys/wait.h>
#include <unistd.h>

DEVICE_TEST(the_pool_goes_round_for_each_priority) {
    const c10l_stream first = side_stream(0);
    const c10l_stream urgent = c10l_stream_from_pool(device_at(0), -5);
    for (int i = 1; i < C10L_STREAM_POOL_SIZE; i++) {
        const c10l_stream other = side_stream(0);
        CHECK(other != first && other != urgent && c10l_stream_handle(other));
    }
    CHECK_EQ(side_stream(0), first);
    CHECK(c10l_stream_priority(first) == 0 && c10l_stream_priority(urgent) == -1);
    CHECK_EQ(c10l_stream_device(side_stream(other_index())), device_at(other_index()));
    CHECK_EQ(c10l_stream_from_handle(device_at(0), c10l_stream_handle(urgent)), urgent);
    CHECK_EQ(c10l_stream_from_handle(device_at(0), NULL), c10l_default_stream(device_at(0)));
}

DEVICE_TEST(work_is_done_later_and_streams_do_not_wait_for_each_other) {
    const c10l_stream stream = side_stream(0);
    c10l_tensor *x = floats_on(0, REALS(1));
    c10l_tensor *flag = hold(stream);
    CHECK_VALUES(on_host(MADE(c10l_add(x, x))), 2);
    bool is_done;
    CHECK_OK(c10l_device_query(device_at(0), &is_done));
    CHECK(!is_done && !is_idle(stream));
    let_go(flag);
    CHECK_OK(c10l_device_synchronize(device_at(0)));
    CHECK(is_idle(stream));
}

typedef enum link_kind { NO_LINK, BY_EVENT, BY_STREAM } link_kind;

/* What a second stream reads of a write that is held up on the first. */
static double read_after_write(link_kind kind) {
    const c10l_stream writer = side_stream(0);
    const c10l_stream reader = side_stream(0);
    c10l_tensor *x = floats_on(0, REALS(1));
    c10l_tensor *y = floats_on(0, REALS(0));
    c10l_tensor *flag = hold(writer);
    C10L_SCOPED(c10l_stream_begin(writer));
    CHECK_OK(c10l_fill_(x, C10L_INT(2)));
    c10l_event *written = MADE(c10l_event_new(false));
    CHECK_OK(c10l_event_record(written, writer));
    if (kind != NO_LINK)
        CHECK_OK(kind == BY_EVENT ? c10l_stream_wait_event(reader, written)
                                  : c10l_stream_wait_stream(reader, writer));
    /* A wait holds on to the record that it found. */
    CHECK_OK(c10l_event_record(written, side_stream(0)));
    CHECK_OK(c10l_set_current_stream(reader));
    CHECK_OK(c10l_copy_(y, x));
    if (kind == NO_LINK)
        CHECK_OK(c10l_stream_synchronize(reader));
    CHECK_EQ(is_idle(reader), kind == NO_LINK);
    let_go(flag);
    const double value = values_of(on_host(y))[0];
    CHECK_OK(c10l_stream_synchronize(writer));
    return value;
}

DEVICE_TEST(a_wait_orders_two_streams_and_its_absence_shows) {
    CHECK(read_after_write(BY_EVENT) == 2);
    CHECK(read_after_write(BY_STREAM) == 2);
    CHECK(read_after_write(NO_LINK) == 1);
}

TWO_DEVICE_TEST(a_stream_may_wait_for_one_on_another_device) {
    const c10l_stream held = side_stream(0);
    const c10l_stream waiting = side_stream(other_index());
    c10l_tensor *flag = hold(held);
    CHECK_OK(c10l_stream_wait_stream(waiting, held));
    CHECK(!is_idle(waiting));
    let_go(flag);
    CHECK_OK(c10l_stream_synchronize(waiting));
}

DEVICE_TEST(events_are_queried_awaited_and_timed) {
    const c10l_stream stream = side_stream(other_index());
    c10l_event *start = MADE(c10l_event_new(true));
    c10l_event *end = MADE(c10l_event_new(true));
    c10l_event *untimed = MADE(c10l_event_new(false));
    bool is_done = false;
    double ms;
    CHECK(c10l_event_query(end, &is_done) == C10L_OK && is_done);
    CHECK_OK(c10l_stream_wait_event(stream, end));
    CHECK_EQ(c10l_event_device(end), C10L_DEVICE_AUTO);
    CHECK_OK(c10l_event_record(start, stream));
    CHECK_OK(c10l_event_synchronize(start));
    CHECK_ERROR(c10l_event_elapsed(start, end, &ms), C10L_ERROR_RUNTIME, "has not been recorded");
    CHECK_ERROR(c10l_event_elapsed(untimed, end, &ms), C10L_ERROR_RUNTIME, "without timing");

    c10l_tensor *flag = hold(stream);
    CHECK_OK(c10l_event_record(end, stream));
    CHECK(c10l_event_query(end, &is_done) == C10L_OK && !is_done);
    CHECK_ERROR(c10l_event_elapsed(start, end, &ms), C10L_ERROR_RUNTIME, "is not done yet");
    usleep(5000);
    let_go(flag);
    CHECK_OK(c10l_event_synchronize(end));
    CHECK(c10l_event_elapsed(start, end, &ms) == C10L_OK && ms >= 5);
    if (other_index() != 0)
        CHECK_ERROR(c10l_event_record(end, side_stream(0)), C10L_ERROR_RUNTIME,
                    "but the stream on");
}

DEVICE_TEST(a_forked_child_is_refused_and_can_still_free) {
    c10l_tensor *x = c10l_ones_with(INTS(2), C10L_FLOAT32, device_at(0));
    CHECK_OK(c10l_record_stream(x, side_stream(0)));
    const pid_t child = fork();
    if (child == 0) {
        CHECK_ERROR(!c10l_add(x, x), C10L_ERROR_RUNTIME, "forked");
        CHECK_ERROR(c10l_device_synchronize(device_at(0)), C10L_ERROR_RUNTIME, "forked");
        c10l_release(x);
        _exit(0);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    c10l_release(x);
}
