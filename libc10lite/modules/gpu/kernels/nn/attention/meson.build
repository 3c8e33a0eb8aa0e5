gpu_kernel_sources += files('attention.cu')
