#include "device/suite/fixture.h"

#include <pthread.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

static c10l_tensor *new_bytes(int64_t count) {
    c10l_tensor *tensor = c10l_empty_with(&count, 1, C10L_UINT8, device_at(0));
    CHECK(tensor);
    return tensor;
}

static uintptr_t address_of(const c10l_tensor *tensor) {
    return (uintptr_t)c10l_data(tensor);
}

DEVICE_TEST(requests_are_rounded_and_get_segments_by_their_size) {
    const int64_t cases[][3] = {
        {1, 512, 2 * MIB},
        {MIB, MIB, 2 * MIB},
        {MIB + 1, MIB + 512, 20 * MIB},
        {10 * MIB - 512, 10 * MIB - 512, 20 * MIB},
        {10 * MIB + 512, 10 * MIB + 512, 12 * MIB},
        {11 * MIB, 12 * MIB, 12 * MIB}, /* the rest is too small to split off */
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        c10l_tensor *x = new_bytes(cases[i][0]);
        const c10l_memory_stats stats = stats_of(0);
        CHECK_EQ(stats.requested_bytes.current, cases[i][0]);
        CHECK_EQ(stats.allocated_bytes.current, cases[i][1]);
        CHECK_EQ(stats.reserved_bytes.current, cases[i][2]);
        c10l_release(x);
        CHECK_EQ(stats_of(0).reserved_bytes.current, cases[i][2]);
        CHECK_OK(c10l_empty_cache(tested_type()));
    }
}

DEVICE_TEST(the_best_fit_is_taken_and_neighbours_merge) {
    c10l_tensor *blocks[5];
    uintptr_t at[5];
    for (int i = 0; i < 5; i++)
        at[i] = address_of(blocks[i] = new_bytes(i == 0 ? 8 * KIB : 4 * KIB));
    CHECK(at[1] == at[0] + 8 * KIB);
    c10l_release(blocks[0]);
    c10l_release(blocks[2]);
    blocks[2] = new_bytes(3 * KIB);
    CHECK(address_of(blocks[2]) == at[2]);
    for (int i = 1; i < 4; i++)
        c10l_release(blocks[i]);
    CHECK(address_of(MADE(new_bytes(20 * KIB))) == at[0]);
    c10l_release(blocks[4]);
}

DEVICE_TEST(a_block_is_reused_on_its_own_stream_only) {
    c10l_tensor *first = new_bytes(KIB);
    const uintptr_t address = address_of(first);
    c10l_release(first);
    {
        C10L_SCOPED(c10l_stream_begin(side_stream(0)));
        CHECK(address_of(MADE(new_bytes(KIB))) != address);
    }
    CHECK(address_of(MADE(new_bytes(KIB))) == address);
}

/* What a held stream reads from a tensor that its owner has freed and filled again. */
static double read_after_free(bool is_recorded) {
    const c10l_stream reader = side_stream(0);
    c10l_tensor *y = floats_on(0, REALS(0));
    c10l_tensor *x = c10l_full_with(INTS(1), C10L_INT(1), C10L_FLOAT32, device_at(0));
    CHECK_OK(c10l_device_synchronize(device_at(0)));
    c10l_tensor *flag = hold(reader);
    {
        C10L_SCOPED(c10l_stream_begin(reader));
        CHECK_OK(c10l_copy_(y, x));
    }
    if (is_recorded)
        CHECK_OK(c10l_record_stream(x, reader));
    c10l_release(x);
    MADE(c10l_full_with(INTS(1), C10L_INT(2), C10L_FLOAT32, device_at(0)));
    CHECK_OK(c10l_stream_synchronize(c10l_current_stream(device_at(0))));
    const c10l_memory_stats stats = stats_of(0);
    CHECK_EQ(stats.active_bytes.current - stats.allocated_bytes.current, is_recorded ? 512 : 0);
    let_go(flag);
    CHECK_OK(c10l_device_synchronize(device_at(0)));
    return values_of(on_host(y))[0];
}

DEVICE_TEST(record_stream_delays_reuse_and_its_absence_shows) {
    CHECK(read_after_free(true) == 1);
    CHECK(read_after_free(false) == 2);
}

DEVICE_TEST(a_steady_loop_asks_the_back_end_for_nothing) {
    int64_t segments[2] = {0};
    for (int step = 0; step < 20; step++) {
        C10L_SCOPED(c10l_scope_begin());
        c10l_tensor *x = MADE(c10l_ones_with(INTS(300000), C10L_FLOAT32, device_at(0)));
        double value;
        CHECK_OK(c10l_item_double(MADE(c10l_select(MADE(c10l_add(x, x)), 0, step)), &value));
        c10l_memory_stats pinned;
        CHECK_OK(c10l_pinned_memory_stats(tested_type(), &pinned));
        segments[step > 0] = stats_of(0).segment.allocated + pinned.segment.allocated;
    }
    CHECK_EQ(segments[1], segments[0]);
}

DEVICE_TEST(a_request_that_cannot_be_met_empties_the_cache_and_gives_the_figures) {
    MADE(new_bytes(KIB));
    c10l_release(new_bytes(3 * MIB));
    const c10l_memory_stats before = stats_of(0);
    CHECK_ERROR(!c10l_empty_with(INTS((int64_t)1 << 50), C10L_UINT8, device_at(0)),
                C10L_ERROR_OUT_OF_MEMORY,
                "1125899906842624 bytes were requested, with 1024 allocated and 2097152 reserved");
    CHECK_EQ(stats_of(0).retries, before.retries + 1);
    CHECK_EQ(stats_of(0).failures, before.failures + 1);
    CHECK_OK(c10l_reset_peak_memory_stats(device_at(0)));
    CHECK_EQ(stats_of(0).reserved_bytes.peak, 2 * MIB);
}

static void check_books(c10l_tensor *const *live, int count) {
    int64_t blocks = 0;
    int64_t requested = 0;
    for (int i = 0; i < count; i++) {
        blocks += live[i] != NULL;
        requested += live[i] ? c10l_numel(live[i]) : 0;
        for (int k = 0; live[i] && k < count; k++) {
            const bool starts_inside = live[k] && address_of(live[k]) - address_of(live[i]) <
                                                      (uint64_t)c10l_numel(live[i]);
            CHECK(starts_inside == (k == i));
        }
    }
    const c10l_memory_stats stats = stats_of(0);
    CHECK_EQ(stats.allocation.current, blocks);
    CHECK_EQ(stats.requested_bytes.current, requested);
    const c10l_memory_stat rising[] = {stats.requested_bytes, stats.allocated_bytes,
                                       stats.active_bytes, stats.reserved_bytes};
    for (int i = 0; i < COUNT_OF(rising); i++) {
        CHECK_EQ(rising[i].current, rising[i].allocated - rising[i].freed);
        CHECK(rising[i].current <= rising[i].peak);
        CHECK(i == 0 || rising[i - 1].current <= rising[i].current);
    }
}

DEVICE_TEST(random_sizes_on_random_streams_never_overlap_and_add_up) {
    const c10l_stream streams[] = {c10l_default_stream(device_at(0)), side_stream(0),
                                   side_stream(0)};
    c10l_tensor *live[40] = {0};
    for (int step = 0; step < 4000; step++) {
        C10L_SCOPED(c10l_stream_begin(streams[random_below(3)]));
        c10l_tensor **slot = &live[random_below(COUNT_OF(live))];
        c10l_release(*slot);
        *slot =
            random_below(4) ? new_bytes(1 + (int64_t)random_below(16 << random_below(20))) : NULL;
        if (*slot && random_below(4) == 0)
            CHECK_OK(c10l_record_stream(*slot, streams[random_below(3)]));
        if (random_below(1000) == 0)
            CHECK_OK(c10l_empty_cache(tested_type()));
        check_books(live, COUNT_OF(live));
    }
    for (int i = 0; i < COUNT_OF(live); i++)
        c10l_release(live[i]);
}

static void *compute_on_own_stream(void *seed) {
    C10L_SCOPED(c10l_stream_begin(side_stream(0)));
    const int64_t value = *(const int64_t *)seed;
    for (int64_t i = 1; i <= 50; i++) {
        C10L_SCOPED(c10l_scope_begin());
        c10l_tensor *x =
            MADE(c10l_full_with(INTS(i * 10), C10L_INT(value), C10L_FLOAT32, device_at(0)));
        CHECK_OK(c10l_record_stream(x, c10l_default_stream(device_at(0))));
        double found;
        CHECK_OK(c10l_item_double(MADE(c10l_select(MADE(c10l_mul(x, x)), 0, i)), &found));
        CHECK(found == (double)(value * value));
        if (i % 20 == 0)
            CHECK_OK(c10l_empty_cache(tested_type()));
    }
    return NULL;
}

DEVICE_TEST(threads_share_the_caches) {
    pthread_t threads[3];
    int64_t seeds[] = {2, 3, 4};
    for (int i = 0; i < COUNT_OF(threads); i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, compute_on_own_stream, &seeds[i]), 0);
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}
