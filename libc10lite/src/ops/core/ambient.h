/* The kernels by which a thread's settings change the arguments of a call: autocast, and the
 * default device. They apply to what a user calls, and not to the steps of an op or a derivative.
 */
#pragma once

#include "dispatch/op.h"

#define C10I_AMBIENT_KEYS                                                                          \
    (C10L_KEY_BIT(C10L_KEY_AUTOCAST_CPU) | C10L_KEY_BIT(C10L_KEY_AUTOCAST_CUDA) |                  \
     C10L_KEY_BIT(C10L_KEY_AUTOCAST_OTHER) | C10L_KEY_BIT(C10L_KEY_DEFAULT_DEVICE))

/* Every built-in op has these. */
extern c10i_kernel c10i_autocast_kernel;
extern c10i_kernel c10i_default_device_kernel;

/* Passes a call on with `keys` excluded, and with other arguments unless `values` is NULL. */
c10l_status c10i_dispatch_without(c10i_call *call, c10l_keyset keys, const c10l_value *values);

typedef enum c10i_autocast_policy {
    C10I_AUTOCAST_NONE = 1,
    C10I_AUTOCAST_HALF,
    C10I_AUTOCAST_FLOAT32,
    C10I_AUTOCAST_WIDEST, /* float32, unless all its tensors have one dtype */
    C10I_AUTOCAST_STEPS,  /* each op that it calls follows its own policy */
    C10I_AUTOCAST_UNSAFE,
} c10i_autocast_policy;

/* Of a built-in op. */
c10i_autocast_policy c10i_autocast_policy_of(const c10l_op *op, bool on_cpu);
