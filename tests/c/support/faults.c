/* The linker sends these calls here (--wrap), so the library needs no hook for counting and failing
 * them. Memory that the C library allocates for itself, as in strdup, must not reach our free. */
#include "support/faults.h"

#include "base/common.h"
#include "thread/state.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_FAULT = -1, SHORT_WRITE_BYTES = 7 };

/* Relaxed throughout, or these counters would order threads and hide races from the sanitizer. */
static _Atomic int64_t live_blocks;
static _Atomic int64_t mapped_bytes;
static _Atomic int failing_kind = NO_FAULT;
static _Atomic int64_t countdown;
static _Atomic int64_t failures_in_a_row;
static _Atomic size_t cap_bytes;
static atomic_bool writes_are_interrupted;

/* A thread's lists of guards and of deferred objects seldom grow, so few of the calls that might
 * grow them would ever fail. During a fault they are made to look full again and again. */
static _Thread_local struct {
    bool is_hidden;
    size_t entries;
    size_t deferred;
} spare_room;

static void hide_spare_room(void) {
    if (!spare_room.is_hidden)
        return;
    c10i_thread_state *state = c10i_state();
    state->entry_capacity = state->entry_count;
    state->deferred_capacity = state->deferred_count;
}

static bool has_hidden_room(void *block, size_t bytes) {
    const c10i_thread_state *state = c10i_state();
    return spare_room.is_hidden && (block == state->entries || block == (void *)state->deferred) &&
           bytes <= malloc_usable_size(block);
}

static void arm(fault planned) {
    atomic_store(&countdown, planned.after);
    const bool is_retried = planned.kind == FAULT_ALLOCATION || planned.kind == FAULT_MAPPING ||
                            planned.kind == FAULT_THREAD;
    atomic_store(&failures_in_a_row, planned.lasts ? INT64_MAX : 1 + is_retried);
    atomic_store(&failing_kind, planned.after < 0 ? NO_FAULT : (int)planned.kind);
}

void fault_begin(fault planned) {
    spare_room.is_hidden = planned.kind == FAULT_ALLOCATION;
    spare_room.entries = c10i_state()->entry_capacity;
    spare_room.deferred = c10i_state()->deferred_capacity;
    hide_spare_room();
    arm(planned);
}

bool fault_end(void) {
    atomic_store(&failing_kind, NO_FAULT);
    c10i_thread_state *state = c10i_state();
    spare_room.is_hidden = false;
    if (state->entry_capacity < spare_room.entries)
        state->entry_capacity = spare_room.entries;
    if (state->deferred_capacity < spare_room.deferred)
        state->deferred_capacity = spare_room.deferred;
    return atomic_load(&countdown) < 0;
}

void fail_allocation_after(int64_t count) {
    arm((fault){FAULT_ALLOCATION, count, false});
}

void fail_first_attempt(fault_kind kind, int64_t after) {
    arm((fault){kind, after, false});
    atomic_store(&failures_in_a_row, 1);
}

void fail_thread_creation(bool fail) {
    arm((fault){FAULT_THREAD, fail ? 0 : -1, true});
}

void cap_allocations(size_t bytes) {
    atomic_store(&cap_bytes, bytes);
}

void interrupt_writes(bool interrupt) {
    atomic_store(&writes_are_interrupted, interrupt);
}

int64_t live_allocations(void) {
    return atomic_load(&live_blocks);
}

int64_t live_mapped_bytes(void) {
    return atomic_load(&mapped_bytes);
}

static bool should_fail(fault_kind kind, int error) {
    hide_spare_room();
    if (atomic_load_explicit(&failing_kind, memory_order_relaxed) != (int)kind)
        return false;
    const int64_t left = atomic_fetch_sub_explicit(&countdown, 1, memory_order_relaxed);
    if (left > 0 || -left >= atomic_load_explicit(&failures_in_a_row, memory_order_relaxed))
        return false;
    errno = error;
    return true;
}

static bool is_out_of_memory(size_t bytes) {
    const size_t cap = atomic_load_explicit(&cap_bytes, memory_order_relaxed);
    if (cap == 0 || bytes <= cap)
        return should_fail(FAULT_ALLOCATION, ENOMEM);
    errno = ENOMEM;
    return true;
}

static void *counted(void *block) {
    atomic_fetch_add_explicit(&live_blocks, block != NULL, memory_order_relaxed);
    return block;
}

static int64_t in_whole_pages(size_t bytes) {
    return c10i_round_up((int64_t)bytes, getpagesize());
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

/* glibc renames the calls that take file offsets. In musl they keep their plain names. */
#ifndef __GLIBC__
#define __real_mmap64 __real_mmap
#define __wrap_mmap64 __wrap_mmap
#define __real_open64 __real_open
#define __wrap_open64 __wrap_open
#define __real_fstat64 __real_fstat
#define __wrap_fstat64 __wrap_fstat
#define __real_posix_fallocate64 __real_posix_fallocate
#define __wrap_posix_fallocate64 __wrap_posix_fallocate
#endif

WRAP(void *, malloc, (size_t bytes)) {
    return is_out_of_memory(bytes) ? NULL : counted(__real_malloc(bytes));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return is_out_of_memory(count * size) ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, (void *block, size_t bytes)) {
    if (is_out_of_memory(bytes))
        return NULL;
    if (!block)
        return counted(__real_realloc(NULL, bytes));
    return has_hidden_room(block, bytes) ? block : __real_realloc(block, bytes);
}

WRAP(int, posix_memalign, (void **block, size_t alignment, size_t bytes)) {
    const int error =
        is_out_of_memory(bytes) ? ENOMEM : __real_posix_memalign(block, alignment, bytes);
    counted(error ? NULL : *block);
    return error;
}

WRAP(void, free, (void *block)) {
    hide_spare_room();
    atomic_fetch_sub_explicit(&live_blocks, block != NULL, memory_order_relaxed);
    __real_free(block);
}

WRAP(void *, mmap64, (void *at, size_t bytes, int access, int flags, int file, off_t offset)) {
    if (is_out_of_memory(bytes) || should_fail(FAULT_MAPPING, ENOMEM))
        return MAP_FAILED;
    void *pages = __real_mmap64(at, bytes, access, flags, file, offset);
    if (pages != MAP_FAILED)
        atomic_fetch_add_explicit(&mapped_bytes, in_whole_pages(bytes), memory_order_relaxed);
    return pages;
}

WRAP(int, munmap, (void *pages, size_t bytes)) {
    atomic_fetch_sub_explicit(&mapped_bytes, in_whole_pages(bytes), memory_order_relaxed);
    return __real_munmap(pages, bytes);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *settings, void *(*run)(void *), void *argument)) {
    return should_fail(FAULT_THREAD, EAGAIN)
               ? EAGAIN
               : __real_pthread_create(thread, settings, run, argument);
}

WRAP(int, open64, (const char *path, int flags, ...)) {
    va_list rest;
    va_start(rest, flags);
    const bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = creates ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return should_fail(FAULT_FILE, EMFILE) ? -1 : __real_open64(path, flags, mode);
}

WRAP(int, fstat64, (int file, struct stat *info)) {
    return should_fail(FAULT_FILE, EIO) ? -1 : __real_fstat64(file, info);
}

WRAP(ssize_t, write, (int file, const void *data, size_t bytes)) {
    static _Thread_local bool was_interrupted;
    if (should_fail(FAULT_FILE, ENOSPC))
        return -1;
    if (!atomic_load_explicit(&writes_are_interrupted, memory_order_relaxed))
        return __real_write(file, data, bytes);
    was_interrupted = !was_interrupted;
    if (!was_interrupted)
        return __real_write(file, data, bytes < SHORT_WRITE_BYTES ? bytes : SHORT_WRITE_BYTES);
    errno = EINTR;
    return -1;
}

WRAP(int, fsync, (int file)) {
    return should_fail(FAULT_FILE, EIO) ? -1 : __real_fsync(file);
}

/* Linux frees the descriptor even when it reports an error. */
WRAP(int, close, (int file)) {
    const int result = __real_close(file);
    return should_fail(FAULT_FILE, EDQUOT) ? -1 : result;
}

WRAP(int, rename, (const char *from, const char *to)) {
    return should_fail(FAULT_FILE, EIO) ? -1 : __real_rename(from, to);
}

WRAP(int, posix_fallocate64, (int file, off_t offset, off_t bytes)) {
    return should_fail(FAULT_SHARED_MEMORY, ENOSPC) ? ENOSPC
                                                    : __real_posix_fallocate64(file, offset, bytes);
}

WRAP(int, socket, (int domain, int type, int protocol)) {
    return should_fail(FAULT_SOCKET, EMFILE) ? -1 : __real_socket(domain, type, protocol);
}

WRAP(int, bind, (int file, const struct sockaddr *address, socklen_t size)) {
    return should_fail(FAULT_SOCKET, ENOBUFS) ? -1 : __real_bind(file, address, size);
}

WRAP(int, listen, (int file, int backlog)) {
    return should_fail(FAULT_SOCKET, ENOBUFS) ? -1 : __real_listen(file, backlog);
}
/* NOLINTEND(bugprone-reserved-identifier) */
