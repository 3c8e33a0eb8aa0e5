c_tests += files('pad.c')
