gpu_c_sources += files('backend.c', 'index_error.c', 'module.c', 'runtime.c')
gpu_kernel_sources += files('hold.cu')
