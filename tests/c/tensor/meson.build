c_tests += files('dtype_limits.c', 'generator.c', 'iter.c', 'reassign.c', 'shared_memory.c', 'tensor.c')
