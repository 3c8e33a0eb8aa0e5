c_tests += files('range.c')
