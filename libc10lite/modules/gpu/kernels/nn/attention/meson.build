gpu_c_sources += files('attention.c')
