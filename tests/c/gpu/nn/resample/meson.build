gpu_tests += files('interpolate.c')
