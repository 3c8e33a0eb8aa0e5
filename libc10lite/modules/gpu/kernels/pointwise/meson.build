gpu_kernel_sources += files('pointwise.cu')
