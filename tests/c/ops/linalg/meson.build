c_tests += files('einsum.c', 'matmul.c')
