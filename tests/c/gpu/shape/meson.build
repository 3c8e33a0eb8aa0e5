gpu_tests += files('copy.c', 'join.c', 'rearrange.c')
