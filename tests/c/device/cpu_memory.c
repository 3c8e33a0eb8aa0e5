#include "device/cpu_memory.h"
#include "base/os_file.h"
#include "base/os_share.h"
#include "base/os_thread.h"
#include "support/faults.h"

#include <string.h>

TEST(a_freed_buffer_is_reused_for_a_similar_size) {
    c10l_cpu_empty_cache();
    char *first = c10i_buffer_allocate(1000000);
    memset(first, 1, 1000000);
    c10i_buffer_free(first, 1000000);
    CHECK_EQ(c10l_cpu_cached_bytes(), 1 << 20);

    char *second = c10i_buffer_allocate(1020000);
    CHECK(second == first);
    memset(second, 1, 1020000);
    CHECK_EQ(c10l_cpu_cached_bytes(), 0);
    c10i_buffer_free(second, 1020000);
    c10l_cpu_empty_cache();
    CHECK_EQ(c10l_cpu_cached_bytes(), 0);
}

TEST(a_slightly_larger_buffer_is_lent_and_comes_back_whole) {
    c10l_cpu_empty_cache();
    void *large = c10i_buffer_allocate(10 << 20);
    c10i_buffer_free(large, 10 << 20);
    CHECK(c10i_buffer_allocate(8 << 20) == large);
    c10i_buffer_free(large, 8 << 20);
    CHECK_EQ(c10l_cpu_cached_bytes(), 10 << 20);
}

TEST(the_cache_is_capped) {
    enum { BLOCKS = 12, BLOCK_BYTES = 64 << 20 };
    void *blocks[BLOCKS];
    c10l_cpu_empty_cache();
    for (int i = 0; i < BLOCKS; i++) {
        blocks[i] = c10i_buffer_allocate(BLOCK_BYTES);
        CHECK(blocks[i] && (uintptr_t)blocks[i] % (2 << 20) == 0);
    }
    for (int i = 0; i < BLOCKS; i++)
        c10i_buffer_free(blocks[i], BLOCK_BYTES);
    CHECK_EQ(c10l_cpu_cached_bytes(), 512 << 20);
    c10l_cpu_empty_cache();
}

static void use_buffer(size_t bytes) {
    void *buffer = c10i_buffer_allocate(bytes);
    CHECK(buffer);
    c10i_buffer_free(buffer, bytes);
}

/* Fails each of the computation's calls of that kind in turn, with a buffer in the cache. */
static void check_gives_way(fault_kind kind, bool (*compute)(void)) {
    enum { CACHED = 40 << 20 };
    for (int64_t after = 0;; after++) {
        C10L_SCOPED(c10l_scope_begin());
        c10l_cpu_empty_cache();
        use_buffer(CACHED);
        fault_begin((fault){kind, after, false});
        fail_first_attempt(kind, after);
        const bool succeeded = compute();
        const bool was_reached = fault_end();
        CHECK(succeeded && (was_reached || after > 0));
        if (!was_reached)
            return;
        CHECK(c10l_cpu_cached_bytes() < CACHED);
    }
}

static bool compute_with_scratch(void) {
    c10l_tensor *x = c10l_defer(c10l_ones(INTS(200, 200)));
    return c10l_defer(c10l_sum(c10l_defer(c10l_matmul(x, x)))) &&
           c10l_defer(c10l_tensor_to_string(x));
}

static bool map_a_file(void) {
    return c10l_defer(c10i_map_file("/proc/self/exe"));
}

static bool share_memory(void) {
    c10i_segment segment = {0};
    const bool succeeded = c10i_segment_create(&segment, 1 << 12) == C10L_OK;
    c10i_segment_close(&segment);
    return succeeded;
}

static void *do_nothing(void *unused) {
    return unused;
}

static bool start_a_thread(void) {
    return c10i_thread_start(do_nothing, NULL);
}

TEST(the_cache_gives_way_to_whatever_fails) {
    check_gives_way(FAULT_ALLOCATION, compute_with_scratch);
    check_gives_way(FAULT_ALLOCATION, map_a_file);
    check_gives_way(FAULT_MAPPING, share_memory);
    check_gives_way(FAULT_THREAD, start_a_thread);
}

/* Makes the cache forget what earlier tests asked for. */
static void ask_long_for_one_size(void) {
    for (int i = 0; i < 20000; i++)
        use_buffer(64 << 10);
}

TEST(a_size_that_is_not_asked_for_is_dropped_even_with_no_miss) {
    use_buffer(32 << 20);
    ask_long_for_one_size();
    CHECK_EQ(c10l_cpu_cached_bytes(), 64 << 10);
}

TEST(a_growing_buffer_leaves_no_old_sizes_behind) {
    enum { STEP = 256 << 10, STEPS = 200 };
    ask_long_for_one_size();
    const int64_t before = live_mapped_bytes();
    void *buffer = NULL;
    for (size_t bytes = STEP; bytes <= (size_t)STEPS * STEP; bytes += STEP) {
        void *grown = c10i_buffer_allocate(bytes);
        CHECK(grown && live_mapped_bytes() - before <= 105 << 20);
        c10i_buffer_free(buffer, bytes - STEP);
        buffer = grown;
    }
    c10i_buffer_free(buffer, (size_t)STEPS * STEP);
}

/* Allocates and frees buffers of 40 sizes, in an order that the seed fixes. */
static void take_step(uint32_t seed) {
    struct {
        void *data;
        size_t bytes;
    } live[8] = {0};
    for (int i = 0; i < 300; i++) {
        seed = seed * 1664525 + 1013904223;
        const uint32_t place = seed >> 29;
        c10i_buffer_free(live[place].data, live[place].bytes);
        live[place].bytes = (size_t)(8 + (seed >> 8) % 8) << (13 + (seed >> 16) % 5);
        live[place].data = c10i_buffer_allocate(live[place].bytes);
        CHECK(live[place].data);
    }
    for (int i = 0; i < COUNT_OF(live); i++)
        c10i_buffer_free(live[i].data, live[i].bytes);
}

TEST(a_steady_loop_soon_maps_nothing) {
    for (uint32_t seed = 0; seed < 10; seed++) {
        ask_long_for_one_size();
        for (int step = 0; step < 8; step++)
            take_step(seed);
        fault_begin((fault){FAULT_MAPPING, 0, true});
        for (int step = 0; step < 60; step++)
            take_step(seed);
        CHECK(!fault_end());
    }
}

TEST(tensors_of_every_size_are_aligned) {
    for (int64_t size = 1; size < 1000000; size = size * 3 + 1)
        CHECK((uintptr_t)c10l_data(MADE(c10l_empty(&size, 1))) % 64 == 0);
}

TEST(an_impossible_size_is_an_error) {
    CHECK_ERROR(!c10l_empty(INTS((int64_t)1 << 60)), C10L_ERROR_OUT_OF_MEMORY,
                "empty: out of memory: cannot allocate 4611686018427387904 bytes");
}
