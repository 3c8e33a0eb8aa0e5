kernel_sources += files('copy.c', 'join.c', 'rearrange.c', 'triangle.c')
