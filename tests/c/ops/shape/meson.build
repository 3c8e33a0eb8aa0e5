c_tests += files('join.c', 'rearrange.c', 'reshape.c', 'slice.c', 'triangle.c', 'view.c')
