c_tests += files('cpu_count.c', 'error.c', 'object.c')
