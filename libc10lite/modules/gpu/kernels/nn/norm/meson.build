gpu_kernel_sources += files('layer_norm.cu', 'softmax.cu')
