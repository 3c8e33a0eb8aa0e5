gpu_tests += files('attention.c')
