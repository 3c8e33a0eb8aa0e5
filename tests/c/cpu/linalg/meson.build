c_tests += files('cdist.c', 'cdist_backward.c', 'matmul.c')
