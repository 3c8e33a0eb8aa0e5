gpu_tests += files('channel_norm.c', 'layer_norm.c', 'softmax.c')
