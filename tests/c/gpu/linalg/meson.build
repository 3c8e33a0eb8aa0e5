gpu_tests += files('cublas.c', 'matmul.c')
