c_tests += files('fft.c')
