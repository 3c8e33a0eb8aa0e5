c_tests += files('gather.c', 'nonzero.c', 'scatter.c')
