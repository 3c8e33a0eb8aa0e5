/* Each file of kernels registers its own. */
#pragma once

#include <c10lite/c10lite.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cuda_kernel_entry {
    const char *op;
    c10l_device_kernel kernel;
} cuda_kernel_entry;

c10l_status cuda_register_kernels(const cuda_kernel_entry *entries, size_t count);

/* Keeps a registration for good, or passes on its failure. */
c10l_status cuda_keep(c10l_registration *registration);

c10l_status cuda_register_attention(void);
c10l_status cuda_register_copy(void);
c10l_status cuda_register_elementwise(void);
c10l_status cuda_register_hold(void);
c10l_status cuda_register_index(void);
c10l_status cuda_register_index_add(void);
c10l_status cuda_register_join(void);
c10l_status cuda_register_matmul(void);
c10l_status cuda_register_positional(void);
c10l_status cuda_register_reduce(void);
c10l_status cuda_register_softmax(void);
c10l_status cuda_register_training(void);

#ifdef __cplusplus
}
#endif
