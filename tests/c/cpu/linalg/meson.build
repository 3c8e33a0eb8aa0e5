c_tests += files('cdist.c', 'cdist_backward.c', 'lapack.c', 'matmul.c')
