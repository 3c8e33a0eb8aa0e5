gpu_tests += files('random.c', 'range.c')
