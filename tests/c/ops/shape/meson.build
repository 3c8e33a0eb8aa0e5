c_tests += files('join.c', 'rearrange.c', 'triangle.c', 'view.c')
