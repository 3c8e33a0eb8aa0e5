c_tests += files('embedding.c')
