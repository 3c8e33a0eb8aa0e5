/* The device of the calling thread's factories, such as c10l_zeros, when they are given none. Ops
 * that take a tensor follow that tensor, and loading a file is not affected. */
#ifndef C10LITE_DEFAULT_DEVICE_H
#define C10LITE_DEFAULT_DEVICE_H

#include <c10lite/device.h>

/* The CPU on a new thread. */
C10L_API c10l_device c10l_default_device(void);
C10L_API c10l_status c10l_set_default_device(c10l_device device);
C10L_API c10l_guard c10l_default_device_begin(c10l_device device);

#endif
