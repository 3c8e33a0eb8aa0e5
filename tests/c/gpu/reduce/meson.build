gpu_tests += files('reduce.c')
