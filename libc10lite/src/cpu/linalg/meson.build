kernel_sources += files('cdist.c', 'cdist_backward.c', 'cdist_direct.c', 'matmul.c')
kernel_sources += files('complex_matmul.c')
