gpu_kernel_sources += files('pooling.cu')
