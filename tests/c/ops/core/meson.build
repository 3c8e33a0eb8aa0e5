c_tests += files('write.c')
