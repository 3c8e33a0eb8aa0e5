/* Registering kernels. Each translation unit has one function for that, which module.c calls. */
#pragma once

#include <c10lite/c10lite.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cuda_kernel_entry {
    const char *op; /* its name, or for an internal op its C10L_SCHEMA_NAME */
    c10l_device_kernel kernel;
} cuda_kernel_entry;

c10l_status cuda_register_kernels(const cuda_kernel_entry *entries, size_t count);

/* Keeps a registration forever. For NULL it returns the pending error. */
c10l_status cuda_keep(c10l_registration *registration);

c10l_status cuda_register_attention(void);
c10l_status cuda_register_channel_norm(void);
c10l_status cuda_register_class_loss(void);
c10l_status cuda_register_convolution(void);
c10l_status cuda_register_hold(void);
c10l_status cuda_register_index(void);
c10l_status cuda_register_interpolate(void);
c10l_status cuda_register_layer_norm(void);
c10l_status cuda_register_matmul(void);
c10l_status cuda_register_nccl(void);
c10l_status cuda_register_pointwise(void);
c10l_status cuda_register_pooling(void);
c10l_status cuda_register_create(void);
c10l_status cuda_register_reduce(void);
c10l_status cuda_register_shape(void);
c10l_status cuda_register_softmax(void);
c10l_status cuda_register_step(void);

#ifdef __cplusplus
}
#endif
