kernel_sources += files('pooling.c', 'pooling_pixels.c')
scalar_kernel_sources += files('pooling_backward.c', 'pooling_scalar.c')
