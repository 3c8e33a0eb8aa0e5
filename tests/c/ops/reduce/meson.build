c_tests += files('reduce.c')
