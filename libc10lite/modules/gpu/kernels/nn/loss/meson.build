gpu_kernel_sources += files('class_loss.cu')
