/* A small tensor is embedded in the allocation of its first storage, its host. */
#pragma once

#include "tensor/tensor.h"

/* Sets `assigned`, and returns what that was. It takes over `source`.
 *
 * Until then an embedded tensor's reference to its storage keeps its own header alive. From then on
 * a weak one to the host does, so that the tensor can let go of that storage like any other. */
c10l_tensor *c10i_exchange_assigned(c10l_tensor *tensor, c10l_tensor *source);
