gpu_c_sources += files('calls.c', 'nccl_library.c', 'transport.c')
gpu_kernel_sources += files('quantized_all_reduce.cu')
