c_tests += files('backend.c', 'cpu_memory.c')

subdir('suite')
