gpu_kernel_sources += files('shape.cu')
