# Each folder adds its files to these lists. device/ has only headers.
gpu_c_sources = []
gpu_kernel_sources = []
subdir('vendor')
subdir('runtime')
subdir('blas')
subdir('collectives')
subdir('kernels')

gpu_includes = include_directories('.')

cuda_runtime = dependency('', required: false)
if get_option('cuda').disable_auto_if(meson.is_cross_build()).allowed() and add_languages('cpp', 'cuda', native: false, required: get_option('cuda'))
  cuda_runtime = dependency('cuda', version: '>=12.5', modules: ['cudart_static'], required: get_option('cuda'))
endif
if not cuda_runtime.found()
  subdir_done()
endif
cuda_headers = cuda_runtime.partial_dependency(includes: true, compile_args: true).as_system()

# A sanitizer sees the kernels only as the tests build them, for the host.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

# The newest architecture also goes in as PTX, which the driver compiles for later GPUs.
cuda_flags = ['-std=c++17', '--fmad=false', '-Xcompiler=-fvisibility=hidden,-fno-exceptions']
foreach arch : get_option('cuda-archs')
  code = arch == get_option('cuda-archs')[-1] ? '[sm_@0@,compute_@0@]' : 'sm_@0@'
  cuda_flags += ('-gencode=arch=compute_@0@,code=' + code).format(arch)
endforeach

cuda_objects = static_library(
  'cuda_objects',
  gpu_c_sources,
  gpu_kernel_sources,
  cuda_args: cuda_flags,
  include_directories: gpu_includes,
  dependencies: [module_dep, cuda_headers],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
module_recipes += {
  'cuda': {
    'objects': cuda_objects.extract_all_objects(recursive: false),
    'dependencies': cuda_runtime,
    'link_language': 'cpp',
    'link_args': '-Wl,--exclude-libs,ALL',  # our copy of the runtime stays ours
  },
}
