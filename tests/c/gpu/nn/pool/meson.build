gpu_tests += files('pooling.c')
