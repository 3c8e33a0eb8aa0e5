kernel_sources += files('grid_sample.c', 'interpolate.c')
scalar_kernel_sources += files('band.c', 'grid_sample_float64.c')
