c_tests += files('backend.c', 'buffer_plan.c', 'cpu_memory.c')

subdir('suite')
