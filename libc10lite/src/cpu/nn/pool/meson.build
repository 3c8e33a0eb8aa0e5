kernel_sources += files('pooling.c')
scalar_kernel_sources += files('pooling_backward.c', 'pooling_scalar.c')
