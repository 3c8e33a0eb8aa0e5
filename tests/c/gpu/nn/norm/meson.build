gpu_tests += files('layer_norm.c', 'softmax.c')
