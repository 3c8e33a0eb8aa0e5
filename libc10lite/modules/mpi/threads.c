/* MPI's rules for threads: which may call, one at a time, and which must finalize. */
#include "endpoint.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool are_calls_stopped;

void mpi_lock(void) {
    pthread_mutex_lock(&lock);
}

void mpi_unlock(void) {
    pthread_mutex_unlock(&lock);
}

void mpi_stop_calls(void) {
    are_calls_stopped = true;
}

static bool is_finalized(void) {
    int answer = are_calls_stopped;
    if (!answer)
        MPI_Finalized(&answer);
    return answer;
}

bool mpi_takes_any_thread(void) {
    int level = MPI_THREAD_SINGLE;
    MPI_Query_thread(&level);
    return level >= MPI_THREAD_SERIALIZED;
}

static bool takes_this_thread(void) {
    int is_main = 0;
    MPI_Is_thread_main(&is_main);
    return is_main || mpi_takes_any_thread();
}

bool mpi_is_usable(void) {
    return !is_finalized() && takes_this_thread();
}

c10l_status mpi_lock_if_usable(void) {
    mpi_lock();
    if (mpi_is_usable())
        return C10L_OK;
    const char *reason = is_finalized() ? "MPI has been finalized"
                                        : "MPI was initialized for calls from its main thread only";
    mpi_unlock();
    return c10l_fail(C10L_ERROR_RUNTIME, "%s", reason);
}

/* A worker is gone or busy when the process exits, so this thread is MPI's main one in its place.
 */
static struct {
    bool is_running;
    pthread_t thread;
    int init_result;
    sem_t has_initialized;
    sem_t may_finalize;
} keeper;

static int init_thread(void) {
    return MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &(int){0});
}

static void wait_for(sem_t *event) {
    while (sem_wait(event) != 0) { /* a signal has interrupted it */
    }
}

static void *run_keeper(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL); /* they are meant for the program's own threads */
    const int result = keeper.init_result = init_thread();
    sem_post(&keeper.has_initialized);
    if (result == MPI_SUCCESS) {
        wait_for(&keeper.may_finalize);
        MPI_Finalize();
    }
    return unused;
}

c10l_status mpi_initialize(void) {
    if (syscall(SYS_gettid) == getpid())
        return mpi_check(init_thread(), "MPI_Init_thread");
    sem_init(&keeper.has_initialized, 0, 0);
    sem_init(&keeper.may_finalize, 0, 0);
    const int error = pthread_create(&keeper.thread, NULL, run_keeper, NULL);
    if (error)
        return c10l_fail(C10L_ERROR_RUNTIME, "cannot start a thread for MPI: %s", strerror(error));
    wait_for(&keeper.has_initialized);
    keeper.is_running = keeper.init_result == MPI_SUCCESS;
    if (!keeper.is_running)
        pthread_join(keeper.thread, NULL);
    return mpi_check(keeper.init_result, "MPI_Init_thread");
}

void mpi_finalize(void) {
    if (keeper.is_running) {
        sem_post(&keeper.may_finalize);
        pthread_join(keeper.thread, NULL);
    } else if (syscall(SYS_gettid) == getpid()) {
        MPI_Finalize();
    }
}
