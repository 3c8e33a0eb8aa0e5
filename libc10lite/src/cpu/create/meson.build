kernel_sources += files('philox.c', 'random.c', 'random_indices.c', 'range.c', 'sample.c')
