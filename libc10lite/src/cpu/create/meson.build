kernel_sources += files('philox.c', 'random.c', 'random_indices.c', 'range.c', 'sample.c')
kernel_sources += files('rejection.c', 'rejection_backward.c')
