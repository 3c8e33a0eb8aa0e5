c_tests += files('grid_sample.c', 'interpolate.c')
