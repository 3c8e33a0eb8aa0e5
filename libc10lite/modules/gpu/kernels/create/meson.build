gpu_kernel_sources += files('create.cu')
