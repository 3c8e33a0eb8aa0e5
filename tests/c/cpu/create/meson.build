c_tests += files('random.c')
