kernel_sources += files('copy.c', 'join.c', 'pad.c', 'rearrange.c', 'triangle.c')
