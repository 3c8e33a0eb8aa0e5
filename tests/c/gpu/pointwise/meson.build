gpu_tests += files('pointwise.c')
