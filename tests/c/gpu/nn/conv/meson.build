gpu_tests += files('convolution.c', 'patches.c')
