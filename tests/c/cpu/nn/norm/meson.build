c_tests += files('norm.c', 'norm_backward.c', 'softmax.c')
