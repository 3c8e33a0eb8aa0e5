c_tests += files('pooling.c', 'pooling_backward.c')
