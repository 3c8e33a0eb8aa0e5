#include "runtime/runtime.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* All of this is set once, by look_for_devices. */
static pthread_once_t once = PTHREAD_ONCE_INIT;
static int device_count;
static char absence_reason[256];
static int (*context_state)(int device, unsigned *flags, int *is_active);

static bool is_forked; /* after the driver was started */
static _Atomic(cuda_fault *) faults[C10L_MAX_DEVICES];

static void note_fork(void) {
    is_forked = true;
}

static void explain_absence(cudaError_t result) {
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        snprintf(absence_reason, sizeof absence_reason, "no NVIDIA driver is installed");
    else if (result == cudaErrorInsufficientDriver)
        snprintf(absence_reason, sizeof absence_reason,
                 "the NVIDIA driver is for CUDA %d.%d, but this module needs %d.%d", driver / 1000,
                 driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    else if (result == cudaSuccess || result == cudaErrorNoDevice)
        snprintf(absence_reason, sizeof absence_reason,
                 "the driver finds no GPU, or CUDA_VISIBLE_DEVICES hides them all");
    else
        snprintf(absence_reason, sizeof absence_reason, "the driver failed to start: %s",
                 cudaGetErrorString(result));
}

static void look_for_devices(void) {
    const cudaError_t result = cudaGetDeviceCount(&device_count);
    if (result != cudaSuccess || device_count == 0) {
        device_count = 0;
        explain_absence(result);
    } else {
        pthread_atfork(NULL, NULL, note_fork);
        enum cudaDriverEntryPointQueryResult found;
        if (cudaGetDriverEntryPointByVersion("cuDevicePrimaryCtxGetState", (void **)&context_state,
                                             12000, cudaEnableDefault, &found) != cudaSuccess)
            context_state = NULL;
    }
    cudaGetLastError();
}

int32_t cuda_device_count(void) {
    pthread_once(&once, look_for_devices);
    return device_count;
}

const char *cuda_absence_reason(void) {
    cuda_device_count();
    return absence_reason;
}

c10l_status cuda_check(cudaError_t result, const char *call) {
    if (result == cudaSuccess)
        return C10L_OK;
    cudaGetLastError();
    const bool is_sticky = result == cudaErrorIllegalAddress || result == cudaErrorAssert ||
                           result == cudaErrorMisalignedAddress || result == cudaErrorLaunchFailure;
    const char *advice = "";
    if (is_sticky)
        advice = "; earlier work may be the cause, and only a new process can use the GPU again";
    if (result == cudaErrorNoKernelImageForDevice)
        advice = "; build c10lite with this GPU's architecture in -Dcuda-archs";
    return c10l_fail(
        result == cudaErrorMemoryAllocation ? C10L_ERROR_OUT_OF_MEMORY : C10L_ERROR_RUNTIME,
        "%s: %s (CUDA error %d)%s", call, cudaGetErrorString(result), (int)result, advice);
}

c10l_status cuda_enter(int32_t index, int *previous) {
    if (is_forked)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "CUDA cannot be used in a process that was forked after "
                         "it had been started; start it by 'spawn'");
    const c10l_status status = cuda_check(cudaGetDevice(previous), "cudaGetDevice");
    if (status != C10L_OK || *previous == index)
        return status;
    return cuda_check(cudaSetDevice(index), "cudaSetDevice");
}

/* Other users of CUDA on this thread get their device back. If that has no context there is no such
 * user, and setting it would create one. */
void cuda_leave(int32_t index, int previous) {
    unsigned flags;
    int is_active = 0;
    if (previous != index && context_state && context_state(previous, &flags, &is_active) == 0 &&
        is_active && cudaSetDevice(previous) != cudaSuccess)
        cudaGetLastError();
}

int cuda_multiprocessor_count(int32_t index) {
    static _Atomic int counts[C10L_MAX_DEVICES];
    int count = counts[index];
    if (count == 0 &&
        cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, index) != cudaSuccess) {
        cudaGetLastError();
        return 1; /* the launch will meet the same error */
    }
    return counts[index] = count;
}

cuda_fault *cuda_fault_of(int32_t index) {
    cuda_fault *fault = faults[index];
    if (fault)
        return fault;
    const unsigned flags = cudaHostAllocPortable | cudaHostAllocMapped;
    if (cuda_check(cudaHostAlloc((void **)&fault, sizeof *fault, flags), "cudaHostAlloc") !=
        C10L_OK)
        return NULL;
    memset(fault, 0, sizeof *fault);
    if (!atomic_compare_exchange_strong(&faults[index], &(cuda_fault *){NULL}, fault))
        cudaFreeHost(fault);
    return faults[index];
}

c10l_status cuda_raise_fault(int32_t index) {
    cuda_fault *fault = faults[index];
    /* Acquire: a kernel sets it last, after a fence. */
    if (!fault || !__atomic_exchange_n(&fault->is_set, 0, __ATOMIC_ACQUIRE))
        return C10L_OK;
    return c10l_fail(
        C10L_ERROR_INDEX,
        "an earlier %s on cuda:%d had the index %lld, which is out of range for size %lld",
        fault->op, index, fault->index, fault->size);
}
