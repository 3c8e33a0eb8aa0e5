c_tests += files('dtype_limits.c', 'generator.c', 'iter.c', 'reassign.c', 'tensor.c')
