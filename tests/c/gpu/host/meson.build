# The GPU module's own sources, built by the C++ compiler against a runtime on the host. Nothing here
# is installed: tests find it through C10LITE_MODULE_PATH.
host_kernel_sources = []
foreach source : gpu_kernel_sources
  # Meson goes by a file's ending, so each kernel file is included from one that ends in .cpp.
  wrapper = configuration_data({'source': fs.relative_to(source, meson.project_source_root() / 'libc10lite/modules/gpu')})
  host_kernel_sources += configure_file(
    input: 'kernels.cpp.in',
    output: fs.stem(source) + '.cpp',
    configuration: wrapper,
  )
endforeach

host_runtime_sources = files('devices.cpp', 'probes.cpp', 'streams.cpp', 'threads.cpp', 'unknown_dtype.cpp')
host_nccl_sources = files('nccl/links.cpp', 'nccl/nccl.cpp')
host_settings = {
  'cpp_args': ['-Wno-unknown-pragmas', '-Wno-missing-field-initializers', '-ffp-contract=off', '-fno-strict-aliasing', '-fwrapv'],
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['optimization=1', 'cpp_std=c++17'],
}

# probes.cpp has the first wrapper and those of the runtime's calls, and unknown_dtype.cpp the others.
host_link_args = ['-Wl,--wrap=vendor_has_driver']
foreach name : [
  'register_device_kernel', 'tensor_dtype', 'dtype_size', 'dtype_is_floating_point', 'dtype_is_signed',
  'element_load', 'element_store', 'plan_contiguous', 'plan_scratch', 'register_internal_kernel',
]
  host_link_args += '-Wl,--wrap=c10l_' + name
endforeach

on_host = c_test_settings + {'C10LITE_TEST_DEVICE': 'cuda', 'C10LITE_FALLBACK': 'allow'}

# Without the cache, ASan sees a kernel that overruns a tensor. Products go to the BLAS in one order,
# and to our own kernel in the other. Those of integers go to ours in both. With three blocks,
# nearly every kernel strides over its grid, and unevenly.
host_kernel_runs = {
  'forward': {'C10LITE_HOST_ORDER': 'forward', 'C10LITE_NO_MEMORY_CACHING': '1'},
  'reverse': {'C10LITE_HOST_ORDER': 'reverse', 'C10LITE_NO_MEMORY_CACHING': '1', 'C10LITE_CUBLAS': 'off', 'C10LITE_GPU_MAX_BLOCKS': '3'},
}

skip = ['-c', 'raise SystemExit(77)']
if hip_runtime.found()
  subdir('rocm')
else
  test('ROCm is not enabled', python, args: skip, suite: 'rocm')
endif
if not cuda_runtime.found()
  test('no CUDA toolkit', python, args: skip, suite: 'cuda')
  subdir_done()
endif

host_cuda_settings = host_settings + {
  'dependencies': [module_dep, cuda_headers],
  'include_directories': [include_directories('.'), gpu_includes],
}
host_cuda_module = shared_module(
  'c10lite_cuda',
  gpu_c_sources,
  nvidia_sources,
  host_kernel_sources,
  host_runtime_sources,
  link_args: [host_link_args, '-Wl,--wrap=cudaDeviceSynchronize,--wrap=cudaMemcpyAsync'],
  kwargs: host_cuda_settings,
)
host_cublas = shared_module('host_cublas', 'cublas.cpp', kwargs: host_cuda_settings)
host_nccl = shared_module('host_nccl', host_nccl_sources, kwargs: host_cuda_settings)
modules += [host_cuda_module, host_cublas, host_nccl]

on_host_cuda = on_host + {
  'C10LITE_MODULE_PATH': meson.current_build_dir(),
  'C10LITE_CUBLAS': host_cublas.full_path(),  # NVIDIA's, if it were found, could not use this runtime
  'C10LITE_NCCL': host_nccl.full_path(),
}
test('back end', c_test_program, args: 'device/suite', env: on_host_cuda, depends: [host_cuda_module, host_cublas], suite: 'cuda', timeout: 600)
test('collectives', c_test_program, args: 'c/gpu/collectives/', env: on_host_cuda, depends: [host_cuda_module, host_nccl], suite: 'cuda', timeout: 600)
foreach order, settings : host_kernel_runs
  test(
    'kernels, warps in @0@ order'.format(order),
    c_test_program,
    args: 'c/gpu/',
    env: on_host_cuda + settings,
    depends: [host_cuda_module, host_cublas, host_nccl],
    suite: 'cuda',
    timeout: 900,
  )
endforeach
