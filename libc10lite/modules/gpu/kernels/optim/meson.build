gpu_kernel_sources += files('step.cu')
