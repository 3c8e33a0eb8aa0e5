c_tests += files('compare.c')
