gpu_c_sources += files('matmul.c')
