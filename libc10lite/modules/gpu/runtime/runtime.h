/* Calling the CUDA runtime: which device a call goes to, and what its failure means. */
#pragma once

#include "vendor/api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Looks for the driver and the devices, once. It creates no context. */
int32_t cuda_device_count(void);
const char *cuda_absence_reason(void);

/* For the library, which finds it by name to choose between two vendors' modules: why this one has
 * no device, or NULL. Unless it may start the driver, it only looks whether there is one. */
C10L_API const char *c10l_gpu_lack(bool may_start_driver);

/* Makes a device the runtime's current one, and stores what cuda_leave needs to undo that. */
c10l_status cuda_enter(int32_t index, int *previous);
void cuda_leave(int32_t index, int previous);

/* Turns a call's result into ours, and clears the runtime's last error. */
c10l_status cuda_check(cudaError_t result, const char *call);

/* Call it between cuda_enter and cuda_leave. It gives 1 on failure. */
int cuda_multiprocessor_count(int32_t index);

/* backend.c */
c10l_backend cuda_backend_table(void);

#ifdef __cplusplus
}
#endif
