/* Calling the CUDA runtime: which device a call goes to, and what its failure means. */
#pragma once

#include <c10lite/c10lite.h>
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Looks for the driver and the devices, once. It creates no context. */
int32_t cuda_device_count(void);
const char *cuda_absence_reason(void);

/* Makes a device the runtime's current one, and stores what cuda_leave needs to undo that. */
c10l_status cuda_enter(int32_t index, int *previous);
void cuda_leave(int32_t index, int previous);

/* Turns a call's result into ours, and clears the runtime's last error. */
c10l_status cuda_check(cudaError_t result, const char *call);

/* Between cuda_enter and cuda_leave. */
int cuda_multiprocessor_count(int32_t index);

/* Where kernels report a bad index, in pinned memory: a device assert would end the process's use
 * of the GPU. The first one stays until a wait for the device or one of its streams has raised it.
 */
typedef struct cuda_fault {
    unsigned long long
        is_set; /* Threads that race to fill in the rest may leave a mix of theirs. */
    long long index;
    long long size;
    const char *op; /* in host memory, for good */
} cuda_fault;

/* Between cuda_enter and cuda_leave. NULL on failure. */
cuda_fault *cuda_fault_of(int32_t index);

/* Raises and clears the device's fault, if it has one. */
c10l_status cuda_raise_fault(int32_t index);

/* backend.c */
c10l_backend cuda_backend_table(void);

#ifdef __cplusplus
}
#endif
