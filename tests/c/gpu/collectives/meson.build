c_test_support += files('ranks.c')
gpu_tests += files('kinds.c', 'quantized.c', 'streams.c', 'failures.c')
