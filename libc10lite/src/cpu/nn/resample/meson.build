kernel_sources += files('grid_sample.c', 'grid_sample_float64.c', 'interpolate.c')
scalar_kernel_sources += files('band.c', 'signals.c')
