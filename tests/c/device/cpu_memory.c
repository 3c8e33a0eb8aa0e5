#include "device/cpu_memory.h"
#include "support/test.h"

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

TEST(a_failed_mapping_is_tried_again_without_the_cache) {
    c10i_buffer_free(c10i_buffer_allocate(1 << 20), 1 << 20);
    fail_allocation_after(0);
    void *buffer = c10i_buffer_allocate(3 << 20);
    CHECK(buffer);
    CHECK_EQ(c10l_cpu_cached_bytes(), 0);
    c10i_buffer_free(buffer, 3 << 20);
}

TEST(tensors_of_every_size_are_aligned) {
    for (int64_t size = 1; size < 1000000; size = size * 3 + 1)
        CHECK((uintptr_t)c10l_data(MADE(c10l_empty(&size, 1))) % 64 == 0);
}

TEST(an_impossible_size_is_an_error) {
    CHECK_ERROR(!c10l_empty(INTS((int64_t)1 << 60)), C10L_ERROR_OUT_OF_MEMORY,
                "empty: out of memory: cannot allocate 4611686018427387904 bytes");
}
