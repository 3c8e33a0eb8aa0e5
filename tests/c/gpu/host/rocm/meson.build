# The same as ROCm: with HIP's own declarations, and waves of 64. Unlike CUDA's, HIP's uint4 is a
# class, and its errors are nodiscard.
host_rocm_settings = host_settings + {
  'dependencies': [module_dep, hip_headers],
  'include_directories': [include_directories('.', '..'), gpu_includes],
  'cpp_args': host_settings['cpp_args'] + ['-include', 'vendor/api.h', '-Wno-class-memaccess', '-Wno-unused-result'],
}
host_rocm_module = shared_module(
  'c10lite_rocm',
  gpu_c_sources,
  amd_sources,
  host_kernel_sources,
  host_runtime_sources,
  link_args: [host_link_args, '-Wl,--wrap=hipDeviceSynchronize,--wrap=hipMemcpyAsync'],
  kwargs: host_rocm_settings,
)

# The module knows all but the last.
host_hipblas_objects = static_library('host_hipblas', 'hipblas.cpp', pic: true, kwargs: host_rocm_settings)
host_hipblas = []
foreach major : ['0', '1', '2', '3', '4']
  host_hipblas += shared_library(
    'hipblas',
    name_suffix: 'so.' + major,
    link_whole: host_hipblas_objects,
    dependencies: system_deps,
  )
endforeach
host_rccl = shared_module('host_nccl', host_nccl_sources, kwargs: host_rocm_settings)
host_rocm_files = [host_rocm_module, host_hipblas, host_rccl]
modules += host_rocm_files

on_host_rocm = on_host + {
  'C10LITE_MODULE_PATH': meson.current_build_dir(),
  'C10LITE_CUBLAS': host_hipblas[3].full_path(),
  'C10LITE_NCCL': host_rccl.full_path(),
}
test('back end as ROCm', c_test_program, args: 'device/suite', env: on_host_rocm, depends: host_rocm_files, suite: 'rocm', timeout: 600)
test('collectives as ROCm', c_test_program, args: 'c/gpu/collectives/', env: on_host_rocm, depends: host_rocm_files, suite: 'rocm', timeout: 600)
foreach order, settings : host_kernel_runs
  test(
    'kernels as ROCm, waves in @0@ order'.format(order),
    c_test_program,
    args: 'c/gpu/',
    env: on_host_rocm + settings,
    depends: host_rocm_files,
    suite: 'rocm',
    timeout: 900,
  )
endforeach
