/* Mixed precision. While autocast is on for a type of device, products and convolutions of its
 * tensors run in a half type, and the ops that need precision in float32. Float64 is left alone, as
 * are ops that write. It belongs to the calling thread. The CPU and CUDA each have a setting, and
 * all other accelerators share one. */
#ifndef C10LITE_AUTOCAST_H
#define C10LITE_AUTOCAST_H

#include <c10lite/device.h>
#include <c10lite/dtype.h>

/* `dtype` is bfloat16 or float16, or C10L_DTYPE_AUTO to keep the present one. */
C10L_API c10l_guard c10l_autocast_begin(c10l_device_type type, bool enabled, c10l_dtype dtype);
C10L_API c10l_status c10l_set_autocast(c10l_device_type type, bool enabled, c10l_dtype dtype);

C10L_API bool c10l_is_autocast_enabled(c10l_device_type type);

/* At first bfloat16 for the CPU, and float16 for the others. */
C10L_API c10l_dtype c10l_autocast_dtype(c10l_device_type type);

#endif
