gpu_kernel_sources += files('range.cu')
