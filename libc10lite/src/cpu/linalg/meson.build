kernel_sources += files('cdist.c', 'cdist_backward.c', 'cdist_direct.c', 'matmul.c')
kernel_sources += files('complex_matmul.c')
scalar_kernel_sources += files('lapack.c')
