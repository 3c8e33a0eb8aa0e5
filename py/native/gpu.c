/* Lends Python the choice between the vendors' modules. */
#include "gpu.h"

#include "device/module.h"
#include "device/registry.h"

const char *c10l_python_hip_version(void) {
    const c10l_backend *loaded = c10i_backend(C10L_DEVICE_TYPE_CUDA);
    return loaded && loaded->dlpack_type != C10I_DL_ROCM ? NULL : c10i_hip_version();
}
