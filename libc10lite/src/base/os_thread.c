/* Threads, futexes, clocks and membarrier, on Linux. */
#include "base/os_thread.h"

#include <c10lite/cpu.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000 };

/* Linux fixes these numbers. Its headers, which name them, do not come with musl. */
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };
enum {
    MEMBARRIER_CMD_QUERY = 0,
    MEMBARRIER_CMD_PRIVATE_EXPEDITED = 8,
    MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED = 16,
};

/* Workers run the host's callbacks, and tasks inside tasks. musl would give them 128 KiB, and this
 * is what glibc gives where no limit is set. */
enum { MIN_STACK_BYTES = 2 << 20 };

static bool start_detached(void *(*run)(void *), void *argument) {
    pthread_attr_t settings;
    if (pthread_attr_init(&settings) != 0)
        return false;
    size_t stack_bytes = 0;
    pthread_attr_getstacksize(&settings, &stack_bytes);
    if (stack_bytes < MIN_STACK_BYTES)
        pthread_attr_setstacksize(&settings, MIN_STACK_BYTES);
    pthread_attr_setdetachstate(&settings, PTHREAD_CREATE_DETACHED);

    pthread_t thread;
    const bool started = C10L_WITH_ROOM(pthread_create(&thread, &settings, run, argument) == 0);
    pthread_attr_destroy(&settings);
    return started;
}

bool c10i_thread_start(void *(*run)(void *), void *argument) {
    /* The thread inherits this mask, so Ctrl-C reaches one of the host's own threads. */
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (int i = 0; i < C10I_COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    const bool started = start_detached(run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

void c10i_thread_set_name(const char *name) {
    prctl(PR_SET_NAME, name);
}

void c10i_thread_get_name(char name[16]) {
    name[0] = '\0';
    prctl(PR_GET_NAME, name);
}

int64_t c10i_thread_id(void) {
    return syscall(SYS_gettid);
}

int64_t c10i_process_id(void) {
    return getpid();
}

static pthread_key_t exit_key;
static bool has_exit_key;
static _Thread_local c10i_exit_hook *exit_hooks;

static void run_exit_hooks(void *unused) {
    (void)unused;
    while (exit_hooks) {
        c10i_exit_hook *hook = exit_hooks;
        void (*run)(void) = hook->run;
        exit_hooks = hook->next;
        hook->run = NULL;
        run();
    }
}

static void create_exit_key(void) {
    has_exit_key = pthread_key_create(&exit_key, run_exit_hooks) == 0;
}

void c10i_at_thread_exit(c10i_exit_hook *hook, void (*run)(void)) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (hook->run)
        return;
    pthread_once(&once, create_exit_key);
    *hook = (c10i_exit_hook){.run = run, .next = exit_hooks};
    exit_hooks = hook;
    if (has_exit_key)
        pthread_setspecific(exit_key, hook);
}

void c10i_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t timeout_ns) {
    const struct timespec timeout = {timeout_ns / NS_PER_SECOND, timeout_ns % NS_PER_SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, timeout_ns < 0 ? NULL : &timeout);
}

void c10i_sleep(int64_t nanoseconds) {
    nanosleep(&(struct timespec){nanoseconds / NS_PER_SECOND, nanoseconds % NS_PER_SECOND}, NULL);
}

void c10i_futex_wake(_Atomic uint32_t *word, int32_t count) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count);
}

int64_t c10i_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t c10i_deadline(int64_t timeout_ns) {
    int64_t deadline_ns;
    const bool never =
        timeout_ns < 0 || __builtin_add_overflow(c10i_now_ns(), timeout_ns, &deadline_ns);
    return never ? C10I_FOREVER : deadline_ns;
}

int64_t c10i_time_left(int64_t deadline_ns) {
    return deadline_ns == C10I_FOREVER ? C10I_FOREVER : c10i_max(deadline_ns - c10i_now_ns(), 0);
}

bool c10i_can_fence_all_threads(void) {
#ifdef __SANITIZE_THREAD__
    return false; /* TSan cannot see that fence */
#else
    const long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0);
    return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED);
#endif
}

bool c10i_fence_all_threads(void) {
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0) == 0)
        return true;
    /* A process must register first. That can take milliseconds, so it waits until it is needed. */
    return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0) == 0 &&
           syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0) == 0;
}
