/* Failing each call of one kind in turn. test.h has the short form for allocations. */
#pragma once

#include "support/test.h"

typedef enum fault_kind {
    FAULT_ALLOCATION,    /* malloc and its kin, mmap, and room for a guard or a deferred object */
    FAULT_MAPPING,       /* mmap alone */
    FAULT_THREAD,        /* pthread_create */
    FAULT_FILE,          /* open, fstat, write, fsync, close and rename */
    FAULT_SHARED_MEMORY, /* posix_fallocate */
    FAULT_SOCKET,        /* socket, bind and listen */
} fault_kind;

typedef struct fault {
    fault_kind kind;
    int64_t after; /* the number of calls that succeed first, on any thread */
    bool lasts;    /* all later calls fail too */
} fault;

/* The library tries for memory or a thread twice, so the second attempt fails too. */
void fault_begin(fault planned);

/* Between fault_begin and fault_end: fails one call, and lets its second attempt succeed. */
void fail_first_attempt(fault_kind kind, int64_t after);

/* On the same thread. Returns whether any call failed. */
bool fault_end(void);

/* Any one allocation of more bytes fails, so that a huge size costs no time. 0 lifts the cap. */
void cap_allocations(size_t bytes);

/* While set, every other write is interrupted, and the rest take only a few bytes. */
void interrupt_writes(bool interrupt);

int64_t live_mapped_bytes(void);

/* Fails the first call of the kind, then the second, and so on; each once, and each with all that
 * follow. `compute` must fail with `status` or give its usual bits, and must leave no memory,
 * mapping, descriptor or guard behind. */
#define CHECK_SURVIVES(kind, status, compute, context)                                             \
    test_check_survival(__FILE__, __LINE__, kind, status, compute, context)

/* The same for what a process does only once. Each fault is tried in a new child, which must then
 * get `expected` with no fault. What it has set up for good is no leak. */
#define CHECK_FIRST_USE_SURVIVES(kind, status, compute, expected)                                  \
    test_check_first_use(__FILE__, __LINE__, kind, status, compute, expected)

void test_check_survival(const char *file, int line, fault_kind kind, c10l_status status,
                         test_computation compute, void *context);
void test_check_first_use(const char *file, int line, fault_kind kind, c10l_status status,
                          test_computation compute, c10l_tensor *expected);
