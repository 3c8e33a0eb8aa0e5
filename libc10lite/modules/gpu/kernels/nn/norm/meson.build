gpu_kernel_sources += files('channel_norm.cu', 'layer_norm.cu', 'softmax.cu')
