gpu_tests += files('embedding.c', 'gather.c', 'indexed_write.c', 'masked.c', 'scatter.c')
