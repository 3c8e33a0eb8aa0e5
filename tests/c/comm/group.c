/* Threads as ranks, so that ThreadSanitizer sees the stamps order the buffers. */
#include "comm/group.h"

#include "comm/quantize.h"
#include "support/test.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef void (*rank_body)(c10l_group *group, int32_t rank, int32_t size);

typedef struct member {
    c10l_group_options options;
    rank_body body;
    pthread_t thread;
} member;

static c10l_group_options options_for(int32_t rank, int32_t size, int64_t timeout_ms) {
    static char name[32];
    if (!*name)
        snprintf(name, sizeof name, "test %d", getpid());
    return (c10l_group_options){.struct_size = sizeof(c10l_group_options),
                                .name = name,
                                .rank = rank,
                                .size = size,
                                .timeout_ns = timeout_ms * 1000000};
}

static void *run_member(void *argument) {
    const member *self = argument;
    C10L_SCOPED(c10l_scope_begin());
    self->body(MADE(c10l_group_join(&self->options)), self->options.rank, self->options.size);
    return NULL;
}

static void run_ranks(int32_t size, rank_body body) {
    member members[5];
    for (int32_t rank = 0; rank < size; rank++) {
        members[rank] = (member){options_for(rank, size, 120000), body};
        CHECK_EQ(pthread_create(&members[rank].thread, NULL, run_member, &members[rank]), 0);
    }
    for (int32_t rank = 0; rank < size; rank++)
        CHECK_EQ(pthread_join(members[rank].thread, NULL), 0);
}

/* 0, 1, 2, ... times a factor. */
static c10l_tensor *ramp(int64_t count, int64_t factor) {
    return MADE(c10l_mul(counting(C10L_INT64, INTS(count)),
                         MADE(c10l_tensor_from_number(C10L_INT(factor)))));
}

static void exchange_all_sizes(c10l_group *group, int32_t rank, int32_t size) {
    const int64_t counts[] = {0, 1, 7, 2049, 8193, 65536, 150001};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        C10L_SCOPED(c10l_scope_begin());
        const int64_t count = counts[i];
        const int64_t total = size * (size + 1) / 2;
        c10l_tensor *x = ramp(count, rank + 1);
        CHECK_OK(c10l_all_reduce(group, x, C10L_REDUCE_SUM));
        CHECK(same_bits(x, ramp(count, total)));

        x = ramp(count, rank + 1);
        c10l_tensor *all = ramp(count * size, 0);
        CHECK_OK(c10l_all_gather(group, all, x));
        for (int32_t other = 0; other < size; other++)
            CHECK(
                same_bits(MADE(c10l_narrow(all, 0, other * count, count)), ramp(count, other + 1)));

        CHECK_OK(c10l_broadcast(group, x, size - 1));
        CHECK(same_bits(x, ramp(count, size)));

        CHECK_OK(c10l_reduce_scatter(group, x, ramp(count * size, rank + 1), C10L_REDUCE_SUM));
        CHECK(same_bits(x, MADE(c10l_narrow(ramp(count * size, total), 0, rank * count, count))));
    }
}

TEST(collectives_take_any_size) {
    for (int32_t size = 1; size <= 5; size += 1 + (size == 3))
        run_ranks(size, exchange_all_sizes);
}

static void race_ahead(c10l_group *group, int32_t rank, int32_t size) {
    c10l_tensor *x = ramp(1, 0);
    int64_t *value = c10l_data(x);
    for (int64_t round = 0; round < 3000; round++) {
        if (round % 100 == 0 && round / 100 % size == rank)
            usleep(500);
        *value = round << (16 * rank);
        CHECK_OK(c10l_all_reduce(group, x, C10L_REDUCE_SUM));
        CHECK_EQ(*value, round * 0x100010001);
    }
}

TEST(no_rank_laps_one_that_is_delayed) {
    run_ranks(3, race_ahead);
}

static void report_to_rank_0(c10l_group *group, int32_t rank, int32_t size) {
    enum { COUNT = 70001 };
    if (rank > 0) {
        CHECK_OK(c10l_send(group, ramp(COUNT, rank), 0, 5));
        return;
    }
    int senders = 0;
    c10l_tensor *x = ramp(COUNT, 0);
    for (int32_t i = 1; i < size; i++) {
        int32_t source = -1;
        CHECK_OK(c10l_recv(group, x, &source, 5));
        CHECK(same_bits(x, ramp(COUNT, source)));
        senders |= 1 << source;
    }
    CHECK_EQ(senders, 14);
    CHECK_ERROR(c10l_recv(group, x, &(int32_t){-1}, 5), C10L_ERROR_RUNTIME,
                "ranks 1, 2, 3 died or left");
    CHECK_ERROR(c10l_barrier(group), C10L_ERROR_RUNTIME, "the group has stopped");
}

TEST(messages_come_from_any_rank_until_all_have_left) {
    run_ranks(4, report_to_rank_0);
}

static c10l_work *start(c10l_group *group, c10l_collective call) {
    call.struct_size = sizeof call;
    return MADE(c10l_group_start(group, &call));
}

static void overlap_everything(c10l_group *group, int32_t rank, int32_t size) {
    enum { COUNT = 70001 };
    const int32_t next = (rank + 1) % size;
    const int32_t previous = (rank + size - 1) % size;
    c10l_tensor *sum = ramp(COUNT, rank + 1);
    c10l_tensor *message = ramp(COUNT, 0);
    c10l_tensor *gathered = ramp((int64_t)COUNT * size, 0);
    c10l_work *works[] = {
        start(group, (c10l_collective){.kind = C10L_COLLECTIVE_SEND,
                                       .input = ramp(COUNT, rank),
                                       .peer = next}),
        start(group,
              (c10l_collective){.kind = C10L_COLLECTIVE_RECV, .output = message, .peer = -1}),
        start(group, (c10l_collective){.kind = C10L_COLLECTIVE_ALL_REDUCE, .output = sum}),
        start(group,
              (c10l_collective){
                  .kind = C10L_COLLECTIVE_GATHER, .output = gathered, .input = sum, .peer = 1}),
    };
    CHECK_OK(c10l_barrier(group));
    CHECK(c10l_work_has_run(works[3]));
    for (int i = 0; i < COUNT_OF(works); i++)
        CHECK_OK(c10l_work_wait(works[i], -1));
    CHECK_EQ(c10l_work_peer(works[1]), previous);
    CHECK(same_bits(message, ramp(COUNT, previous)));
    CHECK(same_bits(MADE(c10l_narrow(gathered, 0, COUNT, COUNT)), ramp(COUNT, rank == 1 ? 6 : 0)));
}

TEST(started_calls_overlap) {
    run_ranks(3, overlap_everything);
}

static void swap_in_a_subset(c10l_group *group, int32_t rank, int32_t size) {
    const c10l_group_options options = options_for(0, 0, 120000);
    CHECK_ERROR(!c10l_group_subset(group, 1U << size, &options), C10L_ERROR_VALUE, "ranks 0 to 2");
    c10l_group *ends = c10l_defer(c10l_group_subset(group, 5, &options));
    CHECK((ends == C10L_NONE) == (rank == 1));
    if (rank == 1)
        return;
    CHECK_EQ(c10l_group_rank(ends), rank / 2);
    CHECK_ERROR(!c10l_group_subset(ends, 1, &options), C10L_ERROR_NOT_IMPLEMENTED, "no subsets");
    const int64_t counts[][2] = {{1, 2}, {2, 1}};
    c10l_collective call = {.struct_size = sizeof call,
                            .kind = C10L_COLLECTIVE_ALL_TO_ALL,
                            .output = ramp(3, 0),
                            .input = ramp(3, rank + 1),
                            .output_counts = counts[rank / 2]};
    CHECK_ERROR(c10l_group_run(ends, &call), C10L_ERROR_RUNTIME, "do not make 2 equal parts");
    call.input_counts = counts[rank / 2];
    CHECK_OK(c10l_group_run(ends, &call));
    if (rank == 0)
        CHECK_VALUES(call.output, 0, 0, 3);
    else
        CHECK_VALUES(call.output, 1, 2, 6);
    call.kind = 0;
    CHECK_ERROR(c10l_group_run(ends, &call), C10L_ERROR_VALUE, "0 is not a kind");
}

TEST(a_subset_is_a_group_of_its_own) {
    run_ranks(3, swap_in_a_subset);
}

TEST(options_of_the_first_release_still_join) {
    c10l_group_options options = options_for(0, 1, 0);
    options.struct_size = offsetof(c10l_group_options, device_backend);
    options.device_backend = "beyond the struct";
    CHECK_OK(c10l_barrier(MADE(c10l_group_join(&options))));
    options.struct_size = sizeof options;
    CHECK_ERROR(!c10l_group_join(&options), C10L_ERROR_VALUE, "is not 'nccl'");
}

static void misuse(c10l_group *group, int32_t rank, int32_t size) {
    c10l_tensor *x = ramp(3, 1);
    const bool is_first = rank == 0;
    CHECK_ERROR(c10l_all_reduce(group, is_first ? x : NULL, C10L_REDUCE_SUM),
                is_first ? C10L_ERROR_RUNTIME : C10L_ERROR_VALUE,
                is_first ? "rank 1 has a bad argument" : "NULL");
    CHECK_ERROR(c10l_all_reduce(group, x, 9), C10L_ERROR_VALUE, "9 is not a reduction");
    CHECK_ERROR(c10l_all_reduce_quantized(group, x, C10L_REDUCE_SUM, C10L_QUANTIZE_INT8),
                C10L_ERROR_VALUE, "floating-point");
    CHECK_ERROR(c10l_broadcast(group, x, size), C10L_ERROR_VALUE, "no rank 2");
    CHECK_ERROR(c10l_send(group, x, rank, 0), C10L_ERROR_VALUE, "with itself");
    CHECK_ERROR(c10l_all_gather(group, x, x), C10L_ERROR_RUNTIME, "not 2 times 3");
    CHECK_OK(c10l_all_reduce(group, x, C10L_REDUCE_SUM));
    CHECK_VALUES(x, 0, 2, 4);
}

TEST(a_bad_argument_leaves_the_group_working) {
    run_ranks(2, misuse);
}

static c10l_status give_up(void *unused) {
    (void)unused;
    return c10l_fail(C10L_ERROR_RUNTIME, "given up");
}

static void fail_without_a_verdict(c10l_group *group, int32_t rank, int32_t size) {
    static atomic_bool has_ended;
    (void)size;
    CHECK_OK(c10l_barrier(group));
    if (rank == 1) {
        while (!has_ended)
            usleep(1000);
        return;
    }
    group->team.board->is_verdict_claimed = true; /* as by a rank that has yet to write it */
    group->team.poll = give_up;
    CHECK_ERROR(c10l_send(group, ramp(1, 1), 1, 0), C10L_ERROR_RUNTIME, "given up");
    CHECK_ERROR(c10l_send(group, ramp(1, 2), 1, 0), C10L_ERROR_RUNTIME, "has stopped");
    has_ended = true;
}

TEST(no_call_follows_a_failed_one_while_the_verdict_is_being_written) {
    run_ranks(2, fail_without_a_verdict);
}

TEST(a_group_that_cannot_form_says_why) {
    c10l_group_options options = options_for(0, 3, 30);
    CHECK_ERROR(!c10l_group_join(&options), C10L_ERROR_TIMEOUT, "ranks 1, 2 did not join");
    options.rank = 2;
    CHECK_ERROR(!c10l_group_join(&options), C10L_ERROR_TIMEOUT, "rank 0 did not join");
    options.rank = 3;
    CHECK_ERROR(!c10l_group_join(&options), C10L_ERROR_VALUE, "got rank 3 of 3");
    options.backend = "No such";
    CHECK_ERROR(!c10l_group_join(&options), C10L_ERROR_VALUE, "'No such' is not");
    CHECK_ERROR(c10l_register_transport(&(c10l_transport){0}), C10L_ERROR_VALUE, "too short");
}

TEST(quantizing_is_within_half_a_step_at_any_scale) {
    enum { COUNT = 45 };
    const float scales[] = {1, 1e-30F, FLT_TRUE_MIN, FLT_MAX / 64};
    const int steps[] = {
        [C10L_QUANTIZE_INT8] = 127, [C10L_QUANTIZE_INT6] = 31, [C10L_QUANTIZE_INT4] = 7};
    for (c10l_quantization level = C10L_QUANTIZE_INT8; level <= C10L_QUANTIZE_INT4; level++) {
        for (int s = 0; s < COUNT_OF(scales); s++) {
            float values[COUNT];
            float back[COUNT];
            uint8_t packed[2 * (5 + C10I_QUANTIZED_BLOCK)];
            for (int i = 0; i < COUNT; i++)
                values[i] = (float)(i % 32 == 0 ? -64 : (int)random_below(129) - 64) * scales[s];
            values[3] = -INFINITY;
            values[40] = NAN;
            c10i_quantize(level, packed, values, COUNT);
            c10i_dequantize(level, back, packed, COUNT);
            CHECK(back[0] == values[0] && back[3] == -INFINITY && isnan(back[40]));
            const double bound = 32.001 * scales[s] / steps[level] + FLT_TRUE_MIN / 2.0;
            for (int i = 0; i < COUNT; i++)
                CHECK(i == 3 || i == 40 || fabs((double)back[i] - values[i]) <= bound);
        }
    }
    CHECK_EQ(c10i_quantized_bytes(C10L_QUANTIZE_INT6, 33), 58);
}
