c_tests += files('linear.c')
