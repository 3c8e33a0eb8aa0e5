# The CUDA module's own sources, built by the C++ compiler against a runtime on the host. Nothing here
# is installed: tests find it through C10LITE_MODULE_PATH.
if not cuda_runtime.found()
  test('no CUDA toolkit', python, args: ['-c', 'raise SystemExit(77)'], suite: 'cuda')  # skipped
  subdir_done()
endif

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

host_cuda_settings = {
  'dependencies': [module_dep, cuda_headers],
  'include_directories': [include_directories('.'), gpu_includes],
  'cpp_args': ['-Wno-unknown-pragmas', '-Wno-missing-field-initializers', '-ffp-contract=off', '-fno-strict-aliasing', '-fwrapv'],
  'gnu_symbol_visibility': 'hidden',
  'override_options': ['optimization=1', 'cpp_std=c++17'],
}
host_cuda_runtime = static_library(
  'host_cuda',
  'devices.cpp',
  'streams.cpp',
  'threads.cpp',
  'unknown_dtype.cpp',
  pic: true,
  kwargs: host_cuda_settings,
)
wrapped_for_dtypes = []  # by unknown_dtype.cpp
foreach name : [
  'register_device_kernel', 'tensor_dtype', 'dtype_size', 'dtype_is_floating_point', 'dtype_is_signed',
  'element_load', 'element_store', 'plan_contiguous', 'plan_scratch', 'register_internal_kernel',
]
  wrapped_for_dtypes += '-Wl,--wrap=c10l_' + name
endforeach
host_cuda_module = shared_module(
  'c10lite_cuda',
  gpu_c_sources,
  host_kernel_sources,
  link_whole: host_cuda_runtime,
  link_args: wrapped_for_dtypes,
  kwargs: host_cuda_settings,
)
host_cublas = shared_module('host_cublas', 'cublas.cpp', kwargs: host_cuda_settings)
host_nccl = shared_module('host_nccl', 'nccl/links.cpp', 'nccl/nccl.cpp', kwargs: host_cuda_settings)
modules += [host_cuda_module, host_cublas, host_nccl]

on_host_cuda = c_test_settings + {
  'C10LITE_MODULE_PATH': meson.current_build_dir(),
  'C10LITE_TEST_DEVICE': 'cuda',
  'C10LITE_FALLBACK': 'allow',
  'C10LITE_CUBLAS': host_cublas.full_path(),  # NVIDIA's, if it were found, could not use this runtime
  'C10LITE_NCCL': host_nccl.full_path(),
}
test('back end', c_test_program, args: 'device/suite', env: on_host_cuda, depends: [host_cuda_module, host_cublas], suite: 'cuda', timeout: 600)
test('collectives', c_test_program, args: 'c/gpu/collectives/', env: on_host_cuda, depends: [host_cuda_module, host_nccl], suite: 'cuda', timeout: 600)

# Without the cache, ASan sees a kernel that overruns a tensor. Products go to cuBLAS in one order,
# and to our own kernel in the other. Those of integers go to ours in both.
foreach order, cublas : {'forward': host_cublas.full_path(), 'reverse': 'off'}
  test(
    'kernels, warps in @0@ order'.format(order),
    c_test_program,
    args: 'c/gpu/',
    env: on_host_cuda + {'C10LITE_HOST_ORDER': order, 'C10LITE_NO_MEMORY_CACHING': '1', 'C10LITE_CUBLAS': cublas},
    depends: [host_cuda_module, host_cublas, host_nccl],
    suite: 'cuda',
    timeout: 900,
  )
endforeach
