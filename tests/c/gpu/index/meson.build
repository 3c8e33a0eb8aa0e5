gpu_tests += files('embedding.c', 'gather.c', 'scatter.c')
