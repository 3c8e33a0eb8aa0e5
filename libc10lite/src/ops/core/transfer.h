/* Moving data between the host and an accelerator, on that device's current stream. None of this
 * needs a kernel, so the CPU fallback can build on it. */
#pragma once

#include "tensor/tensor.h"

typedef enum c10i_transfer_flags {
    /* The copy may still be under way on return. From the device, the tensor is then pinned. */
    C10I_NON_BLOCKING = 1,
    /* The back end's copy kernel, which makes short work of gaps, is not to be used. */
    C10I_WITHOUT_KERNEL = 2,
} c10i_transfer_flags;

/* A CPU tensor with the same values, and with the same strides unless those leave wide gaps. */
c10l_tensor *c10i_download(c10l_tensor *from, unsigned flags);

/* Broadcasts and converts a CPU tensor. Nothing between the elements of `to` is touched. */
c10l_status c10i_upload(c10l_tensor *to, c10l_tensor *from, unsigned flags);

/* A new tensor on the device, with the values of a CPU tensor. */
c10l_tensor *c10i_uploaded(c10l_tensor *from, c10l_device device);

/* Between tensors that are not both on the CPU, nor on the meta device. */
c10l_status c10i_transfer(c10l_tensor *to, c10l_tensor *from, unsigned flags);
