gpu_tests += files('copy.c', 'join.c', 'pad.c', 'rearrange.c')
