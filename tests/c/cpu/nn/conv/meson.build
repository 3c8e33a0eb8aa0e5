c_tests += files('convolution.c', 'convolution_backward.c', 'patches.c')
