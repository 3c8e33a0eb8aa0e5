gpu_tests += files('reduce.c', 'scan.c', 'sort.c')
