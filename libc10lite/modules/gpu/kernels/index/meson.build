gpu_kernel_sources += files('index.cu')
