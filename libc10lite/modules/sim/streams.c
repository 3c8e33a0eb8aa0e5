/* A stream is a thread with a queue. One lock covers them all, and is dropped while work runs. */
#include "sim.h"

#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct task {
    struct task *next;
    sim_work work;
    bool is_delayed;
    alignas(max_align_t) char arguments[];
} task;

typedef struct stream {
    int32_t index;
    bool has_thread;
    task *first;
    task *last;
    uint64_t queued;   /* the tasks ever queued */
    uint64_t finished; /* and those of them that have run to their end */
    pthread_cond_t has_work;
    struct stream *next; /* of its device */
} stream;

/* A point in a stream, which is reached when so many of its tasks have finished. */
typedef struct stream_position {
    const stream *in;
    uint64_t count;
} stream_position;

typedef struct event {
    stream_position newest; /* its last record */
    double time_ms;
    int users; /* its owner, and each record that is queued */
} event;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_progressed = PTHREAD_COND_INITIALIZER;
static struct timespec delay;
static bool is_broken[SIM_DEVICE_COUNT];

/* A default stream heads the list of its device's streams. */
static stream default_streams[SIM_DEVICE_COUNT] = {
    {.index = 0, .has_work = PTHREAD_COND_INITIALIZER},
    {.index = 1, .has_work = PTHREAD_COND_INITIALIZER},
};

void sim_set_delay(int64_t microseconds) {
    delay = (struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000};
}

static stream *stream_of(int32_t index, void *handle) {
    return handle ? handle : &default_streams[index];
}

static void *run_stream(void *argument) {
    stream *queue = argument;
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!queue->first)
            pthread_cond_wait(&queue->has_work, &lock);
        task *next = queue->first;
        queue->first = next->next;
        pthread_mutex_unlock(&lock);
        if (next->is_delayed && (delay.tv_sec || delay.tv_nsec))
            nanosleep(&delay, NULL);
        const bool has_succeeded = next->work(queue->index, next->arguments);
        free(next);
        pthread_mutex_lock(&lock);
        is_broken[queue->index] |= !has_succeeded;
        queue->finished++;
        pthread_cond_broadcast(&has_progressed);
    }
    return NULL;
}

/* The thread blocks signals, which are for the program's own threads. */
static bool start_thread(stream *queue) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    const bool has_started = C10L_WITH_ROOM(pthread_create(&thread, NULL, run_stream, queue) == 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (has_started)
        pthread_detach(thread);
    return has_started;
}

static c10l_status unlock_and_report(int32_t index) {
    const bool has_failed = is_broken[index];
    pthread_mutex_unlock(&lock);
    if (has_failed)
        return c10l_fail(C10L_ERROR_RUNTIME, "sim:%d: earlier work has used a bad address", index);
    return C10L_OK;
}

/* `recorded` is NULL, or an event that is to mark the new task. */
static c10l_status enqueue(stream *queue, sim_work work, bool is_delayed, const void *arguments,
                           size_t size, event *recorded) {
    task *fresh;
    if (!C10L_WITH_ROOM((fresh = malloc(sizeof *fresh + size)) != NULL))
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "sim: no memory for a task");
    *fresh = (task){.work = work, .is_delayed = is_delayed};
    memcpy(fresh->arguments, arguments, size);
    pthread_mutex_lock(&lock);
    if (!queue->has_thread && !(queue->has_thread = start_thread(queue))) {
        pthread_mutex_unlock(&lock);
        free(fresh);
        return c10l_fail(C10L_ERROR_RUNTIME, "sim: cannot start the thread of a stream");
    }
    *(queue->first ? &queue->last->next : &queue->first) = fresh;
    queue->last = fresh;
    queue->queued++;
    if (recorded) {
        recorded->newest = (stream_position){queue, queue->queued};
        recorded->users++;
    }
    pthread_cond_signal(&queue->has_work);
    return unlock_and_report(queue->index);
}

c10l_status sim_launch(int32_t index, void *handle, sim_work work, const void *arguments,
                       size_t size) {
    return enqueue(stream_of(index, handle), work, true, arguments, size, NULL);
}

/* Needs the lock. */
static bool is_reached(stream_position point) {
    return point.in->finished >= point.count;
}

/* Needs the lock. */
static void wait_for(stream_position point) {
    while (!is_reached(point))
        pthread_cond_wait(&has_progressed, &lock);
}

static c10l_status synchronize(int32_t index) {
    pthread_mutex_lock(&lock);
    for (const stream *queue = &default_streams[index]; queue; queue = queue->next)
        wait_for((stream_position){queue, queue->queued});
    return unlock_and_report(index);
}

/* The priority is ignored, since the system schedules the threads. */
static c10l_status stream_create(int32_t index, int32_t priority, void **handle) {
    (void)priority;
    stream *queue;
    if (!C10L_WITH_ROOM((queue = malloc(sizeof *queue)) != NULL))
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "sim: no memory for a stream");
    pthread_mutex_lock(&lock);
    *queue = (stream){.index = index, .next = default_streams[index].next};
    pthread_cond_init(&queue->has_work, NULL);
    default_streams[index].next = queue;
    pthread_mutex_unlock(&lock);
    *handle = queue;
    return C10L_OK;
}

static c10l_status stream_query(int32_t index, void *handle, bool *is_done) {
    const stream *queue = stream_of(index, handle);
    pthread_mutex_lock(&lock);
    *is_done = is_reached((stream_position){queue, queue->queued});
    return unlock_and_report(index);
}

static c10l_status stream_synchronize(int32_t index, void *handle) {
    const stream *queue = stream_of(index, handle);
    pthread_mutex_lock(&lock);
    wait_for((stream_position){queue, queue->queued});
    return unlock_and_report(index);
}

static bool run_wait(int32_t index, void *point) {
    (void)index;
    pthread_mutex_lock(&lock);
    wait_for(*(const stream_position *)point);
    pthread_mutex_unlock(&lock);
    return true;
}

static c10l_status stream_wait(int32_t index, void *handle, void *awaited) {
    pthread_mutex_lock(&lock);
    const stream_position point = ((const event *)awaited)->newest;
    pthread_mutex_unlock(&lock);
    return enqueue(stream_of(index, handle), run_wait, false, &point, sizeof point, NULL);
}

static c10l_status event_create(int32_t index, bool has_timing, void **handle) {
    (void)index, (void)has_timing;
    event *made;
    if (!C10L_WITH_ROOM((made = malloc(sizeof *made)) != NULL))
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "sim: no memory for an event");
    *made = (event){.users = 1};
    *handle = made;
    return C10L_OK;
}

static void event_destroy(int32_t index, void *handle) {
    (void)index;
    event *used = handle;
    pthread_mutex_lock(&lock);
    const bool is_unused = --used->users == 0;
    pthread_mutex_unlock(&lock);
    if (is_unused)
        free(used);
}

typedef struct record_arguments {
    event *recorded;
    const stream *in;
} record_arguments;

static bool run_record(int32_t index, void *arguments) {
    const record_arguments *record = arguments;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    pthread_mutex_lock(&lock);
    if (record->recorded->newest.in == record->in)
        record->recorded->time_ms = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    pthread_mutex_unlock(&lock);
    event_destroy(index, record->recorded);
    return true;
}

static c10l_status event_record(int32_t index, void *recorded, void *handle) {
    stream *queue = stream_of(index, handle);
    const record_arguments record = {recorded, queue};
    return enqueue(queue, run_record, false, &record, sizeof record, recorded);
}

static c10l_status event_query(int32_t index, void *handle, bool *is_done) {
    pthread_mutex_lock(&lock);
    *is_done = is_reached(((const event *)handle)->newest);
    return unlock_and_report(index);
}

static c10l_status event_synchronize(int32_t index, void *handle) {
    pthread_mutex_lock(&lock);
    wait_for(((const event *)handle)->newest);
    return unlock_and_report(index);
}

static c10l_status event_elapsed(int32_t index, void *start, void *end, double *milliseconds) {
    pthread_mutex_lock(&lock);
    *milliseconds = ((const event *)end)->time_ms - ((const event *)start)->time_ms;
    return unlock_and_report(index);
}

void sim_add_stream_functions(c10l_backend *table) {
    table->synchronize = synchronize;
    table->stream_create = stream_create;
    table->stream_query = stream_query;
    table->stream_synchronize = stream_synchronize;
    table->stream_wait = stream_wait;
    table->event_create = event_create;
    table->event_destroy = event_destroy;
    table->event_record = event_record;
    table->event_query = event_query;
    table->event_synchronize = event_synchronize;
    table->event_elapsed = event_elapsed;
}
