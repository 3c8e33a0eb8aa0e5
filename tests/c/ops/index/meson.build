c_tests += files('embedding.c', 'gather.c', 'nonzero.c', 'scatter.c', 'subscript.c')
