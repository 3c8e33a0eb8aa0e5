gpu_tests += files('range.c')
