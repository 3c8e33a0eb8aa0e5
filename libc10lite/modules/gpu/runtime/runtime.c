/* Finds the devices, switches the current one around a call, and translates errors. */
#include "runtime/runtime.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

/* All of this is set once, by look_for_devices. */
static pthread_once_t once = PTHREAD_ONCE_INIT;
static int device_count;
static char absence_reason[256];

static bool is_forked; /* after the driver was started */

static void note_fork(void) {
    is_forked = true;
}

static const char no_driver[] = "no " VENDOR_NAME " driver is installed";

static void look_for_devices(void) {
    const cudaError_t result = cudaGetDeviceCount(&device_count);
    if (result != cudaSuccess || device_count == 0) {
        device_count = 0;
        if (vendor_has_driver())
            vendor_explain_absence(result, absence_reason, sizeof absence_reason);
        else
            memcpy(absence_reason, no_driver, sizeof no_driver);
    } else {
        pthread_atfork(NULL, NULL, note_fork);
        vendor_load_driver();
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

const char *c10l_gpu_lack(bool may_start_driver) {
    if (!may_start_driver)
        return vendor_has_driver() ? NULL : no_driver;
    return cuda_device_count() > 0 ? NULL : absence_reason;
}

c10l_status cuda_check(cudaError_t result, const char *call) {
    if (result == cudaSuccess)
        return C10L_OK;
    cudaGetLastError();
    return c10l_fail(result == cudaErrorMemoryAllocation ? C10L_ERROR_OUT_OF_MEMORY
                                                         : C10L_ERROR_RUNTIME,
                     "%s: %s (" VENDOR_RUNTIME_NAME " error %d)%s", call,
                     cudaGetErrorString(result), (int)result, vendor_advice(result));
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

/* Other users of CUDA on this thread get their device back. If that device has no context there is
 * no such user, and setting it would create one. */
void cuda_leave(int32_t index, int previous) {
    if (previous != index && vendor_has_context(previous) && cudaSetDevice(previous) != cudaSuccess)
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
