/* The device of a call. */
#pragma once

#include "dispatch/op.h"

/* The resolved device of a call's tensors and Device arguments, which must agree. As in PyTorch, a
 * 0-d CPU tensor that is only read goes with any. With nothing else, it is the CPU. */
c10l_status c10i_find_device(const c10i_call *call, c10l_device *device);
