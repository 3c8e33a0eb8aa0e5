/* The device transport "nccl": a communicator from its opening to its closing. */
#include "collectives/communicator.h"
#include "collectives/nccl_library.h"
#include "runtime/registry.h"
#include "runtime/runtime.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

_Static_assert(sizeof(nccl_id) == C10L_COMMUNICATOR_ID_BYTES, "an id goes to the others whole");

/* How long closing waits for other ranks. It is time for NCCL to send what it still holds. */
enum { GRACE_SECONDS = 2 };

/* What has gone wrong with work that was queued before, such as a link to another host. */
static int async_result(const nccl_communicator *self) {
    int state = NCCL_SUCCESS;
    const int result = nccl.get_async_error(self->handle, &state);
    return result != NCCL_SUCCESS ? result : state == NCCL_IN_PROGRESS ? NCCL_SUCCESS : state;
}

static c10l_status queue(void *communicator, const c10l_collective *call) {
    const nccl_communicator *self = communicator;
    const c10l_stream stream = c10l_current_stream(self->device);
    const int32_t index = c10l_device_get_index(self->device);
    int previous;
    if (stream < 0 || cuda_enter(index, &previous) != C10L_OK)
        return c10l_last_error();
    const c10l_plan plan = {.device = self->device, .stream = c10l_stream_handle(stream)};
    c10l_status status = nccl_check(async_result(self), "an earlier call has failed");
    if (status == C10L_OK)
        status = nccl_queue(self, &plan, call);
    cuda_leave(index, previous);
    return status == C10L_OK ? c10l_event_record(self->newest_call, stream) : status;
}

static c10l_status make_id(void *id) {
    const int32_t index = c10l_current_device(C10L_DEVICE_TYPE_CUDA);
    int previous;
    if (cuda_enter(index, &previous) != C10L_OK)
        return c10l_last_error();
    const c10l_status status = nccl_check(nccl.make_id(id), "ncclGetUniqueId");
    cuda_leave(index, previous);
    return status;
}

static c10l_status join(nccl_communicator *self, const void *id) {
    nccl_id whole;
    memcpy(&whole, id, sizeof whole);
    const int32_t index = c10l_device_get_index(self->device);
    int previous;
    if (cuda_enter(index, &previous) != C10L_OK)
        return c10l_last_error();
    const c10l_status status =
        nccl_check(nccl.open(&self->handle, self->size, whole, self->rank), "ncclCommInitRank");
    cuda_leave(index, previous);
    return status;
}

static c10l_status open_communicator(const void *id, int32_t rank, int32_t size, c10l_device device,
                                     void **communicator) {
    nccl_communicator *self = malloc(sizeof *self);
    if (!self)
        return c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "there is no memory for a communicator");
    *self = (nccl_communicator){
        .rank = rank, .size = size, .device = device, .newest_call = c10l_event_new(false)};
    if (self->newest_call && join(self, id) == C10L_OK) {
        *communicator = self;
        return C10L_OK;
    }
    c10l_release(self->newest_call);
    free(self);
    return c10l_last_error();
}

/* Waits for the queued calls, which NCCL runs in their order. After an error they may never end. */
static bool ends_well(const nccl_communicator *self) {
    for (;;) {
        bool is_done;
        if (c10l_event_query(self->newest_call, &is_done) != C10L_OK ||
            async_result(self) != NCCL_SUCCESS)
            return false;
        if (is_done)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

/* Frees the communicator. */
static void end_with(int (*end)(nccl_handle), nccl_communicator *self) {
    const int32_t index = c10l_device_get_index(self->device);
    int previous;
    if (cuda_enter(index, &previous) == C10L_OK) {
        end(self->handle);
        cuda_leave(index, previous);
    }
    c10l_clear_error();
    free(self);
}

static void *destroy(void *communicator) {
    end_with(nccl.destroy, communicator);
    return NULL;
}

/* ncclCommDestroy may wait for the host's other ranks, while those wait in a call for this one,
 * which is leaving because it has failed. It must be able to exit, so a thread does the waiting. */
static void destroy_within_grace(nccl_communicator *self) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, destroy, self) != 0) {
        destroy(self);
        return;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += GRACE_SECONDS;
    if (pthread_timedjoin_np(thread, NULL, &deadline) != 0)
        pthread_detach(thread);
}

/* It has nobody to report to, and keeps the caller's pending error. */
static void close_communicator(void *communicator, bool abandon) {
    nccl_communicator *self = communicator;
    c10l_error *pending = c10l_error_take();
    const bool is_sound = !abandon && ends_well(self);
    c10l_release(self->newest_call);
    if (is_sound)
        destroy_within_grace(self);
    else
        end_with(nccl.abort, self);
    if (pending)
        c10l_error_restore(pending);
    c10l_release(pending);
}

c10l_status cuda_register_nccl(void) {
    static const c10l_device_transport transport = {
        .struct_size = sizeof transport,
        .name = "nccl",
        .device_type = C10L_DEVICE_TYPE_CUDA,
        .load = nccl_load,
        .make_id = make_id,
        .open = open_communicator,
        .close = close_communicator,
        .queue = queue,
    };
    return c10l_register_device_transport(&transport);
}
