/* Which stream a call goes to, and that the host does not wait for it. Each case first makes the
 * same call with no stream held, since a driver may wait when it connects, loads or allocates. */
#include "device/suite/fixture.h"
#include "gpu/collectives/ranks.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_done(c10l_work *work) {
    bool answer;
    CHECK_OK(c10l_work_query(work, &answer));
    return answer;
}

/* With no cache, each tensor that is made or freed may wait for a held stream. */
static bool can_hold(const member *self) {
    const char *setting = getenv("C10LITE_NO_MEMORY_CACHING");
    const bool caches = !setting || !*setting || *setting == '0';
    if (!caches && self->rank == 0)
        printf("skipped, since it needs the cache of memory: %s\n", self->case_name);
    return caches;
}

static c10l_collective sum_of(c10l_tensor *tensor) {
    return (c10l_collective){.kind = C10L_COLLECTIVE_ALL_REDUCE, .output = tensor};
}

/* The ranks meet on the host, by messages, since those have lanes of their own. */
static void meet(const member *self) {
    c10l_tensor *token = ramp_from(0, 1);
    for (int32_t rank = 1; self->rank == 0 && rank < self->size; rank++)
        CHECK_OK(c10l_recv(self->group, token, &(int32_t){rank}, 0));
    for (int32_t rank = 1; self->rank == 0 && rank < self->size; rank++)
        CHECK_OK(c10l_send(self->group, token, rank, 0));
    if (self->rank > 0) {
        CHECK_OK(c10l_send(self->group, token, 0, 0));
        CHECK_OK(c10l_recv(self->group, token, &(int32_t){0}, 0));
    }
}

/* The last rank holds its stream, and so the calls of all ranks. The others get NULL. */
static c10l_tensor *hold_last_rank(const member *self, c10l_stream stream) {
    CHECK_OK(c10l_stream_synchronize(stream));
    meet(self);
    return self->rank == self->size - 1 ? hold(stream) : NULL;
}

static void let_all_go(const member *self, c10l_tensor *flag) {
    meet(self);
    if (flag)
        let_go(flag);
    meet(self);
}

/* A quantized call gets a strided tensor too, so that it has every step that a call can have. */
static void check_ordered_on_held_stream(const member *self, c10l_collective call) {
    const c10l_stream stream = c10l_stream_from_pool(self->device, 0);
    C10L_SCOPED(c10l_stream_begin(stream));
    c10l_tensor *x = on_device(self, vector_of(C10L_FLOAT32, REALS(0, 0, 0, 0)));
    call.output = MADE(c10l_as_strided(x, INTS(2), INTS(call.quantization ? 2 : 1), NULL));
    CHECK_OK(c10l_fill_(x, C10L_INT(0)));
    CHECK_OK(run_call(self, call));

    c10l_tensor *flag = hold_last_rank(self, stream);
    CHECK_OK(c10l_fill_(x, C10L_INT(3)));
    CHECK_OK(run_call(self, call));
    CHECK(!is_idle(stream) && is_idle(c10l_default_stream(self->device)));
    let_all_go(self, flag);
    CHECK_VALUES(on_cpu(call.output), 3 * self->size, 3 * self->size);
}

RANK_TEST(a_call_is_queued_on_the_current_stream_and_returns_while_that_is_held) {
    if (!can_hold(self))
        return;
    c10l_collective call = sum_of(NULL);
    check_ordered_on_held_stream(self, call);
    call.quantization = C10L_QUANTIZE_INT8;
    check_ordered_on_held_stream(self, call);
}

RANK_TEST(a_started_call_follows_the_current_stream_and_its_wait_stalls_only_a_stream) {
    if (!can_hold(self))
        return;
    const c10l_stream producer = c10l_stream_from_pool(self->device, 0);
    const c10l_stream consumer = c10l_stream_from_pool(self->device, 0);
    C10L_SCOPED(c10l_stream_begin(producer));
    c10l_tensor *x = on_device(self, ramp_from(0, 2));
    CHECK_OK(c10l_fill_(x, C10L_INT(0)));
    CHECK_OK(c10l_work_wait(start_call(self, sum_of(x)), -1));

    c10l_tensor *flag = hold_last_rank(self, producer);
    CHECK_OK(c10l_fill_(x, C10L_INT(3)));
    c10l_work *work = start_call(self, sum_of(x));
    C10L_SCOPED(c10l_stream_begin(consumer));
    CHECK(is_idle(consumer));
    CHECK_OK(c10l_work_wait(work, -1));
    CHECK(c10l_work_has_run(work) && !is_done(work) && !is_idle(consumer));
    let_all_go(self, flag);
    CHECK_VALUES(on_cpu(x), 3 * self->size, 3 * self->size);
    CHECK(is_done(work));
}

/* Rank 1 holds the call up, and rank 0's stream goes on meanwhile. */
PAIR_TEST(a_started_call_goes_to_a_side_stream_and_keeps_the_memory_of_a_freed_tensor) {
    if (!can_hold(self))
        return;
    const c10l_stream stream = c10l_stream_from_pool(self->device, 0);
    C10L_SCOPED(c10l_stream_begin(stream));
    c10l_tensor *source = on_device(self, ramp_from(1, 2));
    c10l_tensor *x = c10l_clone(source);
    CHECK_OK(c10l_work_wait(start_call(self, sum_of(x)), -1));
    CHECK_OK(c10l_fill_(MADE(c10l_clone(source)), C10L_INT(0)));

    c10l_tensor *flag = hold_last_rank(self, stream);
    c10l_work *work = start_call(self, sum_of(x));
    if (self->rank == 0) {
        const void *memory = c10l_data(x);
        c10l_release(x);
        {
            /* This wait is for the host's part, and stalls a stream that has nothing to do. */
            C10L_SCOPED(c10l_stream_begin(c10l_stream_from_pool(self->device, 0)));
            CHECK_OK(c10l_work_wait(work, -1));
        }
        c10l_tensor *next = MADE(c10l_clone(source));
        CHECK(c10l_data(next) != memory);
        CHECK_OK(c10l_fill_(next, C10L_INT(100)));
        CHECK_OK(c10l_stream_synchronize(stream));
        CHECK(!is_done(work));
    }
    let_all_go(self, flag);
    if (self->rank == 1) {
        CHECK_OK(c10l_work_wait(work, -1));
        CHECK_VALUES(on_cpu(MADE(x)), 4, 8);
    }
}

/* The messages are larger than what NCCL buffers. */
PAIR_TEST(two_ranks_may_each_start_a_send_before_they_receive) {
    enum { COUNT = 3 << 20 };
    const int32_t other = 1 - self->rank;
    c10l_tensor *sent = on_device(self, ramp_from(self->rank, COUNT));
    c10l_tensor *received = MADE(c10l_empty_like(sent));
    c10l_work *send = start_call(
        self, (c10l_collective){.kind = C10L_COLLECTIVE_SEND, .input = sent, .peer = other});
    c10l_work *receive = start_call(
        self, (c10l_collective){.kind = C10L_COLLECTIVE_RECV, .output = received, .peer = other});
    CHECK_OK(c10l_work_wait(send, -1));
    CHECK_OK(c10l_work_wait(receive, -1));
    CHECK_EQ(c10l_work_peer(receive), other);
    CHECK(same_bits(on_cpu(received), ramp_from(other, COUNT)));
}

PAIR_TEST(a_barrier_waits_for_the_collectives_on_the_device) {
    if (!can_hold(self))
        return;
    const c10l_stream stream = c10l_stream_from_pool(self->device, 0);
    C10L_SCOPED(c10l_stream_begin(stream));
    c10l_tensor *x = on_device(self, ramp_from(1, 1));
    CHECK_OK(run_call(self, sum_of(x)));

    c10l_tensor *flag = hold_last_rank(self, stream);
    CHECK_OK(run_call(self, sum_of(x)));
    c10l_work *barrier = start_call(self, (c10l_collective){.kind = C10L_COLLECTIVE_BARRIER});
    CHECK(c10l_work_wait(barrier, 20000000) == C10L_ERROR_TIMEOUT);
    c10l_clear_error();
    let_all_go(self, flag);
    CHECK_OK(c10l_work_wait(barrier, -1));
    CHECK_VALUES(on_cpu(x), 4);
}

PAIR_TEST(a_barrier_does_not_wait_for_a_receive) {
    c10l_tensor *message = on_device(self, ramp_from(self->rank, 1));
    const c10l_collective send = {.kind = C10L_COLLECTIVE_SEND, .input = message, .peer = 0};
    const c10l_collective receive = {.kind = C10L_COLLECTIVE_RECV, .output = message, .peer = 1};
    CHECK_OK(run_call(self, self->rank == 0 ? receive : send));
    CHECK_OK(run_call(self, sum_of(message)));
    CHECK_OK(c10l_fill_(message, C10L_INT(self->rank + 5)));
    if (self->rank == 0)
        CHECK_OK(run_call(self, receive));
    CHECK_OK(c10l_barrier(self->group));
    if (self->rank == 1)
        CHECK_OK(run_call(self, send));
    CHECK_VALUES(on_cpu(message), 6);
}
