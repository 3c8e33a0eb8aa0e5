#include "support/instruction_sets.h"
#include "support/test.h"
#include "thread/state.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RESERVED_REFERENCES = 1 << 16, RESERVED_GUARDS = 4096, LEAK_WAIT_MS = 2000 };

static test_case *first_case;
static test_case **last_link = &first_case;
static const test_case *running;
static bool may_keep_allocations;

void test_register(test_case *entry) {
    *last_link = entry;
    last_link = &entry->next;
}

void test_fail(const char *file, int line, const char *format, ...) {
    fprintf(stderr, "%s:%d: %s FAILED: ", file, line, running ? running->name : "set-up");
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fprintf(stderr, "\n  pending error: %s\n", c10l_last_error_message());
    _exit(1);
}

void test_check_eq(const char *file, int line, const char *text, int64_t actual, int64_t expected) {
    if (actual != expected)
        test_fail(file, line, "%s is %" PRId64 ", expected %" PRId64, text, actual, expected);
}

void test_check_error(const char *file, int line, bool failed, c10l_status status,
                      const char *text) {
    if (!failed || c10l_last_error() != status || !strstr(c10l_last_error_message(), text))
        test_fail(file, line, "expected error %d with \"%s\"; the call %s, and left error %d",
                  status, text, failed ? "failed" : "succeeded", c10l_last_error());
    c10l_clear_error();
}

void *test_made(const char *file, int line, const char *text, void *object) {
    if (!c10l_defer(object))
        test_fail(file, line, "%s gave NULL", text);
    return object;
}

void allow_lasting_allocations(void) {
    may_keep_allocations = true;
}

/* Grows the thread's arrays now, so that no case sees that as a leak. */
static void reserve_thread_state(void) {
    static c10l_guard guards[RESERVED_GUARDS];
    for (int i = 0; i < RESERVED_GUARDS; i++)
        guards[i] = c10l_scope_begin();
    c10l_capsule *object = c10l_capsule_new(NULL, NULL);
    c10i_hazards *hazards = &c10i_state()->hazards;
    const size_t mark = c10i_hazards_open(hazards);
    for (int i = 0; i < RESERVED_REFERENCES; i++)
        c10i_hazards_publish(hazards, (uintptr_t)c10l_defer(c10l_retain(object)));
    c10i_hazards_close(hazards, mark);
    c10l_release(object);
    for (int i = RESERVED_GUARDS - 1; i >= 0; i--)
        CHECK_OK(c10l_guard_end(guards[i]));
}

static void run_case(const test_case *entry) {
    running = entry;
    may_keep_allocations = false;
    test_restart_random();
    CHECK_OK(c10l_set_num_threads(3));
    const int64_t allocations = live_allocations();

    const c10l_guard scope = c10l_scope_begin();
    entry->run();
    CHECK_OK(c10l_last_error());
    CHECK_OK(c10l_guard_end(scope));
    CHECK_EQ((int64_t)c10i_state()->entry_count, 0);

    /* A thread that has just finished may still be freeing its state. */
    for (int ms = 0; ms < LEAK_WAIT_MS && !may_keep_allocations && live_allocations() > allocations;
         ms++)
        usleep(1000);
    if (!may_keep_allocations && live_allocations() > allocations)
        test_fail(entry->file, 0, "leaked %" PRId64 " blocks", live_allocations() - allocations);
}

static bool is_chosen(const test_case *entry, const char *wanted, const char *only) {
    return (strstr(entry->file, wanted) || strcmp(entry->name, wanted) == 0) &&
           (!only || strcmp(entry->name, only) == 0);
}

/* c_tests [WANTED [ONLY]] runs the cases with the name WANTED, or with that in their file's path;
 * and of those, the one named ONLY. c_tests --list prints each case's file and name, and
 * c_tests --instruction-sets which kernels the cases can and cannot run here. */
int main(int argc, char **argv) {
    const char *wanted = argc > 1 ? argv[1] : "";
    if (strcmp(wanted, "--list") == 0) {
        for (const test_case *entry = first_case; entry; entry = entry->next)
            printf("%s %s\n", entry->file, entry->name);
        return 0;
    }
    if (strcmp(wanted, "--instruction-sets") == 0) {
        print_instruction_sets();
        return 0;
    }
    reserve_thread_state();
    int passed = 0;
    for (const test_case *entry = first_case; entry; entry = entry->next) {
        if (is_chosen(entry, wanted, argc > 2 ? argv[2] : NULL)) {
            run_case(entry);
            passed++;
        }
    }
    printf("%d passed, 0 failed\n", passed);
    return passed == 0;
}
