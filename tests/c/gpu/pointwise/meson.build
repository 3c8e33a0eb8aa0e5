gpu_tests += files('dropout.c', 'pointwise.c')
