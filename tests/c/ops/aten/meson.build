c_tests += files('spelling.c')
