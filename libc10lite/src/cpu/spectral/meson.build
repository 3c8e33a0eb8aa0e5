kernel_sources += files('fft.c', 'fft_float32.c', 'fft_float64.c')
scalar_kernel_sources += files('tables.c')
