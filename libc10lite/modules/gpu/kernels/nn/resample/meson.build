gpu_kernel_sources += files('interpolate.cu')
