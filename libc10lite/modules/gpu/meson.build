# Each folder adds its files to these lists. device/ has only headers.
gpu_c_sources = []
gpu_kernel_sources = []
subdir('vendor')
subdir('runtime')
subdir('blas')
subdir('collectives')
subdir('kernels')

gpu_includes = include_directories('.')

# A sanitizer sees the kernels only as the tests build them, for the host.
builds_for_gpus = get_option('b_sanitize') == 'none'

cuda_runtime = dependency('', required: false)
if get_option('cuda').disable_auto_if(meson.is_cross_build()).allowed() and add_languages('cpp', 'cuda', native: false, required: get_option('cuda'))
  cuda_runtime = dependency('cuda', version: '>=12.5', modules: ['cudart_static'], required: get_option('cuda'))
endif
if cuda_runtime.found()
  cuda_headers = cuda_runtime.partial_dependency(includes: true, compile_args: true).as_system()
endif

if cuda_runtime.found() and builds_for_gpus
  # The newest architecture also goes in as PTX, which the driver compiles for later GPUs.
  cuda_flags = ['-std=c++17', '--fmad=false', '-Xcompiler=-fvisibility=hidden,-fno-exceptions']
  foreach arch : get_option('cuda-archs')
    code = arch == get_option('cuda-archs')[-1] ? '[sm_@0@,compute_@0@]' : 'sm_@0@'
    cuda_flags += ('-gencode=arch=compute_@0@,code=' + code).format(arch)
  endforeach

  cuda_objects = static_library(
    'cuda_objects',
    gpu_c_sources,
    nvidia_sources,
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
endif

# With the tests, ROCm would compile every kernel twice more, so there it must be asked for.
rocm = get_option('rocm').disable_auto_if(meson.is_cross_build() or get_option('tests'))
hipcc = find_program('hipcc', '/opt/rocm/bin/hipcc', required: rocm)
hip_runtime = dependency('', required: false)
if hipcc.found() and add_languages('cpp', native: false, required: rocm)
  hipconfig = fs.parent(hipcc.full_path()) / 'hipconfig'
  hip_version = fs.exists(hipconfig) ? run_command(hipconfig, '--version', check: true).stdout().strip() : '0'
  rocm = rocm.require(hip_version.version_compare('>=5.2'), error_message: 'it needs hipcc and hipconfig 5.2 or later')
  if rocm.allowed()
    rocm_root = run_command(hipconfig, '--rocmpath', check: true).stdout().strip()
    hip_runtime = cc.find_library('amdhip64', dirs: rocm_root == '/usr' ? [] : rocm_root / 'lib', required: rocm)
  endif
endif
if not hip_runtime.found()
  subdir_done()
endif

# Naming /usr/include would put it before the C++ library's headers.
hip_headers = declare_dependency(
  compile_args: ['-DVENDOR_IS_AMD', '-D__HIP_PLATFORM_AMD__'] + (rocm_root == '/usr' ? [] : ['-isystem', rocm_root / 'include']),
)
if not builds_for_gpus
  subdir_done()
endif

# Meson has no language HIP, so each kernel file is a custom target.
hip_flags = [
  '-std=c++17', '-O3', '-fPIC', '-fvisibility=hidden', '-fno-exceptions', '-ffp-contract=off',
  '-fno-strict-aliasing', '-fwrapv', '-Wall', '-Wno-pass-failed', '-DVENDOR_IS_AMD',
  '-include', 'hip/hip_runtime.h',  # as nvcc does: the public headers' formulas need the device's memcpy
]
hip_flags += get_option('werror') ? '-Werror' : []
hip_flags += module_flags
foreach folder : [
  meson.current_source_dir(),
  meson.current_source_dir() / '..',
  meson.current_source_dir() / '../../include',
  fs.parent(generated_headers[0].full_path()) / '..',
]
  hip_flags += '-I' + folder
endforeach
rocm_archs = get_option('rocm-archs')
if rocm_archs == []
  rocm_archs = hip_version.version_compare('>=6') ? ['gfx90a', 'gfx942', 'gfx1100'] : ['gfx90a']
endif
foreach arch : rocm_archs
  hip_flags += '--offload-arch=' + arch
endforeach

hip_objects = []
foreach source : gpu_kernel_sources
  hip_objects += custom_target(
    input: source,
    output: '@BASENAME@.hip.o',
    depfile: '@BASENAME@.hip.d',
    command: [hipcc, hip_flags, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
    env: {'HIP_PLATFORM': 'amd'},
    depends: generated_headers,
  )
endforeach
rocm_objects = static_library(
  'rocm_objects',
  gpu_c_sources,
  amd_sources,
  include_directories: gpu_includes,
  dependencies: [module_dep, hip_headers],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
module_recipes += {
  'rocm': {
    'sources': hip_objects,
    'objects': rocm_objects.extract_all_objects(recursive: false),
    'dependencies': [hip_runtime, system_deps],
    'link_language': 'cpp',
    'install_rpath': rocm_root == '/usr' ? '' : rocm_root / 'lib',
  },
}
