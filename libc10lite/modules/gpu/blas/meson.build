gpu_c_sources += files('cublas.c')
gpu_kernel_sources += files('gemm.cu')
