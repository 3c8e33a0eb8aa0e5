gpu_kernel_sources += files('reduce.cu')
