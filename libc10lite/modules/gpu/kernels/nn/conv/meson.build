gpu_kernel_sources += files('convolution.cu')
