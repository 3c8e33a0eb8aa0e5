project(
  'c10lite',
  'c',
  version: '0.2.0',
  meson_version: '>=1.3',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
fs = import('fs')
python = import('python').find_installation(pure: false)

add_project_arguments(
  '-D_GNU_SOURCE',
  # The same bits everywhere: no fused operation that the source does not spell out.
  '-ffp-contract=off',
  '-fno-math-errno',
  # Integer tensors wrap around.
  '-fwrapv',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wno-missing-field-initializers',
    '-Wno-pass-failed',
  ),
  language: 'c',
)

subdir('libc10lite')
if get_option('python')
  subdir('py')
endif
if get_option('benchmarks') or get_option('tests')
  subdir('bench')
endif
if get_option('examples') or get_option('tests')
  subdir('examples')
endif
if get_option('tests')
  subdir('tests')
endif
