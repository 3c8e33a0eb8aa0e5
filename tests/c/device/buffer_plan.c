#include "device/buffer_plan.h"
#include "device/cpu_memory.h"
#include "support/faults.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = 1 << 17, KEY = 7 };

static char *filled(size_t bytes, char value) {
    char *buffer = c10i_buffer_allocate(bytes);
    CHECK(buffer && (uintptr_t)buffer % C10I_CACHE_LINE == 0);
    return memset(buffer, value, bytes);
}

static void free_intact(char *buffer, size_t bytes, char value) {
    CHECK(buffer[0] == value && memcmp(buffer, buffer + 1, bytes - 1) == 0);
    c10i_buffer_free(buffer, bytes);
}

/* A large buffer dies before a smaller one is made, unless it `escapes` the pass. Returns whether
 * the second took the first one's place. */
static bool work(c10i_buffer_plan **plan, uint64_t key, size_t large, bool escapes) {
    c10i_buffer_pass pass;
    c10i_buffer_pass_begin(&pass, *plan, key);
    char *first = filled(large, 1);
    char *lasting = filled(SIZE, 2);
    if (!escapes)
        free_intact(first, large, 1);
    char *second = filled(SIZE, 3);
    char *output = filled(SIZE, 4);
    free_intact(second, SIZE, 3);
    free_intact(lasting, SIZE, 2);
    *plan = c10i_buffer_pass_end(&pass);
    c10l_cpu_empty_cache();
    if (escapes)
        free_intact(first, large, 1);
    free_intact(output, SIZE, 4);
    return first == second;
}

TEST(a_planned_buffer_takes_the_place_of_a_dead_one) {
    c10i_buffer_plan *plan = NULL;
    CHECK(!work(&plan, KEY, 4 * (size_t)SIZE, false));
    CHECK(work(&plan, KEY, 4 * (size_t)SIZE, false));
    CHECK(work(&plan, KEY, 4 * (size_t)SIZE, false));
    CHECK_EQ(c10l_cpu_cached_bytes(), SIZE); /* the output, which was not in the arena */
    CHECK(!work(&plan, KEY + 1, 4 * (size_t)SIZE, false));
    free(plan);
}

TEST(a_buffer_that_escapes_its_plan_stays_intact) {
    c10i_buffer_plan *plan = NULL;
    work(&plan, KEY, 4 * (size_t)SIZE, false);
    CHECK(!work(&plan, KEY, 4 * (size_t)SIZE, true));
    CHECK(!plan);
}

TEST(another_size_ends_a_plan) {
    c10i_buffer_plan *plan = NULL;
    work(&plan, KEY, 4 * (size_t)SIZE, false);
    CHECK(!work(&plan, KEY, 8 * (size_t)SIZE, false));
    CHECK(!plan);
}

static bool is_planned(size_t bytes, int count) {
    c10i_buffer_pass pass;
    c10i_buffer_pass_begin(&pass, NULL, KEY);
    for (int i = 0; i < count; i++)
        c10i_buffer_free(c10i_buffer_allocate(bytes), bytes);
    c10i_buffer_plan *plan = c10i_buffer_pass_end(&pass);
    const bool is_made = plan != NULL;
    free(plan);
    c10l_cpu_empty_cache();
    return is_made;
}

TEST(a_plan_and_its_arena_are_bounded) {
    CHECK(is_planned(SIZE, 4096));
    CHECK(!is_planned(SIZE, 4097));
    CHECK(is_planned(255 << 20, 1));
    CHECK(!is_planned(256 << 20, 1));
}
