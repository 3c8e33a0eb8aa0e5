/* Starts and joins the threads of a case. */
#include "gpu/collectives/ranks.h"

#include "gpu/check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct rank_thread {
    member self;
    void (*body)(const member *);
    pthread_t thread;
} rank_thread;

c10l_group_options nccl_options(void) {
    return (c10l_group_options){.struct_size = sizeof(c10l_group_options),
                                .timeout_ns = 120000000000,
                                .device_backend = "nccl"};
}

static void *run_rank(void *argument) {
    rank_thread *task = argument;
    member *self = &task->self;
    C10L_SCOPED(c10l_scope_begin());
    C10L_SCOPED(
        c10l_device_begin(c10l_device_make(C10L_DEVICE_TYPE_CUDA, (self->rank + 1) % self->size)));
    char name[32];
    snprintf(name, sizeof name, "nccl test %d", getpid());
    c10l_group_options options = nccl_options();
    options.name = name;
    options.rank = self->rank;
    options.size = self->size;
    self->group = MADE(c10l_group_join(&options));
    task->body(self);
    CHECK_OK(c10l_device_synchronize(self->device));
    return NULL;
}

static void run_group(const char *name, void (*body)(const member *), int32_t size) {
    rank_thread tasks[MOST_RANKS];
    for (int32_t rank = 0; rank < size; rank++) {
        const c10l_device device = c10l_device_make(C10L_DEVICE_TYPE_CUDA, rank);
        tasks[rank] = (rank_thread){.self = {NULL, rank, size, device, name}, .body = body};
        CHECK_EQ(pthread_create(&tasks[rank].thread, NULL, run_rank, &tasks[rank]), 0);
    }
    for (int32_t rank = 0; rank < size; rank++)
        CHECK_EQ(pthread_join(tasks[rank].thread, NULL), 0);
    atomic_int *communicators = host_nccl_variable("host_nccl_communicators");
    /* A rank that was far ahead of another has left its communicator to a thread. */
    for (int waits = 0; communicators && *communicators > 0; waits++) {
        CHECK(waits < 60000);
        usleep(1000);
    }
}

void run_on_ranks(const char *name, void (*body)(const member *), int32_t least, int32_t most) {
    const int32_t devices = c10l_device_get_index(cuda_device()) + 1;
    if (devices < least) {
        printf("skipped, since it needs two devices: %s\n", name);
        return;
    }
    if (c10l_check_device_backend("nccl") != C10L_OK) {
        const char *named = getenv("C10LITE_NCCL");
        CHECK(!named || !*named || strcmp(named, "off") == 0);
        printf("skipped, since it needs NCCL: %s\n", name);
        c10l_clear_error();
        return;
    }
    const c10l_fallback_policy policy = c10l_get_fallback_policy();
    CHECK_OK(c10l_set_fallback_policy(C10L_FALLBACK_ERROR));
    run_group(name, body, least);
    if (devices > least && most > least)
        run_group(name, body, devices < most ? devices : most);
    CHECK_OK(c10l_set_fallback_policy(policy));
}

void *host_nccl_variable(const char *name) {
    return fixture_variable("C10LITE_NCCL", name);
}

c10l_tensor *on_device(const member *self, c10l_tensor *tensor) {
    return MADE(c10l_to_device(tensor, C10L_DTYPE_AUTO, self->device, false));
}

c10l_tensor *on_cpu(c10l_tensor *tensor) {
    return MADE(c10l_to_device(tensor, C10L_DTYPE_AUTO, C10L_CPU, false));
}

c10l_tensor *ramp_from(int64_t first, int64_t count) {
    return MADE(c10l_add(counting(C10L_FLOAT32, INTS(count)),
                         MADE(c10l_tensor_from_number(C10L_INT(first)))));
}

c10l_status run_call(const member *self, c10l_collective call) {
    call.struct_size = sizeof call;
    return c10l_group_run(self->group, &call);
}

c10l_work *start_call(const member *self, c10l_collective call) {
    call.struct_size = sizeof call;
    return MADE(c10l_group_start(self->group, &call));
}
