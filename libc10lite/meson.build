# Each folder of src/ adds its files to these lists.
op_tables = []
derivative_tables = []
core_sources = []
kernel_sources = []  # compiled once for each instruction set
driver_sources = []  # likewise, and also what scalar kernels run on
scalar_kernel_sources = []  # those of rows with `vectorized = false`, compiled once
dot_product_sources = []  # kernels that are compiled again for each set's dot products
subdir('src')

subdir('codegen')

op_reference = custom_target(
  output: 'reference.md',
  kwargs: from_op_table,
  install: true,
  install_dir: get_option('datadir') / 'doc/c10lite',
  install_tag: 'doc',
)

subdir('include/c10lite')
public_includes = include_directories('include')
system_deps = [
  dependency('threads'),
  cc.find_library('m'),
  cc.has_function('dlopen') ? [] : cc.find_library('dl'),
]

internal_headers = custom_target(output: ['op_table.h', 'cpu_kernels.h'], kwargs: from_op_table)
internal_dep = declare_dependency(
  sources: [generated_headers, internal_headers],
  compile_args: get_option('tests') ? ['-DC10I_CHECKS_INVARIANTS'] : [],
  include_directories: [public_includes, include_directories('.', 'codegen', 'src')],
  dependencies: system_deps,
)
part_settings = {
  'dependencies': internal_dep,
  'gnu_symbol_visibility': 'hidden',
  'implicit_include_directories': false,
  'pic': true,
}

# No exception may pass through an op, and a thread that exits inside one needs no tables to end.
# So -g alone describes the frames of kernels and of generated code.
no_unwinding = ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables']
for_size = get_option('optimization') in ['2', '3'] ? ['optimization=s'] : []
parts = [
  static_library(
    'core',
    core_sources,
    bodies[0],
    derivatives[0],
    c_args: [
      '-DC10I_VERSION="@0@"'.format(meson.project_version()),
      cc.get_supported_arguments('-fno-semantic-interposition'),
    ],
    override_options: get_option('optimization') == '3' ? ['optimization=2'] : [],
    kwargs: part_settings,
  ),
  # What is generated spends its time in the functions that it calls.
  static_library(
    'generated',
    custom_target(output: ['op_table.c', 'aten_lines.c'], kwargs: from_op_table),
    bodies,
    derivatives,
    c_args: [
      cc.get_supported_arguments('-fno-semantic-interposition'),
      for_size == [] ? [] : no_unwinding,
    ],
    # Under a sanitizer, optimizing it would take minutes.
    override_options: get_option('b_sanitize') == 'none' ? for_size : ['optimization=0'],
    kwargs: part_settings,
  ),
]

# The instruction sets, in rising order, with their flags.
isa_flags = {'default': ['-DC10L_VEC_PORTABLE']}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mfma', '-mf16c']
  isa_flags += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'],
  }
else
  isa_flags += {'neon': []}
endif
# What adds dot products of bytes to a set. Few files gain from it, so it is no set of its own.
dot_product_flags = {
  'avx2': '-mavxvnni',
  'avx512': '-mavx512vnni',
  'neon': '-march=armv8.2-a+dotprod',
}
isas = []
foreach isa, flags : isa_flags
  isas += isa
endforeach

if get_option('instruction-sets') == 'native'
  assert(not meson.is_cross_build(), '-Dinstruction-sets=native is not for a cross build')
  if get_option('tests') and get_option('b_sanitize') != 'thread'
    warning('only the tests of devices can pass: the others compare instruction sets, so they need -Dinstruction-sets=all')
  endif
  foreach isa, flags : isa_flags
    is_supported = true
    foreach flag : flags
      if flag.startswith('-m')
        # -mavx2 defines __AVX2__, and so does -march=native on a processor that has it.
        macro = '__@0@__'.format(flag.substring(2).to_upper())
        is_supported = is_supported and cc.has_define(macro, args: '-march=native')
      endif
    endforeach
    if is_supported
      isas = [isa]
    endif
  endforeach
endif
summary('instruction sets', isas, list_sep: ', ')

kernel_table = custom_target(output: 'cpu_kernels.c', kwargs: from_op_table)
foreach isa : isas
  level = get_option('optimization')
  if level == 'g'
    level = '1'  # gcc's -Og cannot inline the steps that a kernel passes to its driver
  elif level == '3' and isa == 'default'
    level = '2'
  endif
  flags = isa_flags[isa] + ['-DC10I_ISA_SUFFIX=_' + isa, '-fno-trapping-math', no_unwinding]
  for_speed = ['optimization=' + level]
  # Beside a vector set, the portable kernels are only a reference.
  is_reference = isa == 'default' and isas.length() > 1 and for_size != []
  parts += static_library(
    'cpu_' + isa,
    kernel_sources,
    kernel_table,
    c_args: flags,
    override_options: is_reference ? for_size : for_speed,
    kwargs: part_settings,
  )
  parts += static_library(
    'drivers_' + isa,
    driver_sources,
    isa == isas[0] ? scalar_kernel_sources : [],
    c_args: flags,
    override_options: for_speed,
    kwargs: part_settings,
  )
  if isa in dot_product_flags and cc.has_argument(dot_product_flags[isa])
    parts += static_library(
      'dot_products_' + isa,
      dot_product_sources,
      c_args: [flags, dot_product_flags[isa], '-DC10I_DOT_PRODUCTS'],
      override_options: for_speed,
      kwargs: part_settings,
    )
  endif
endforeach

library_objects = []
foreach part : parts
  library_objects += part.extract_all_objects(recursive: true)
endforeach

# Workers and deleters may outlive dlclose, so the library is never unmapped.
shared_link_args = ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions']
c10lite_shared = shared_library(
  'c10lite',
  objects: library_objects,
  dependencies: system_deps,
  link_args: shared_link_args,
  version: meson.project_version(),
  install: true,
)
# As one object file, so that the linker cannot leave out the constructor.
c10lite_static = static_library(
  'c10lite',
  objects: library_objects,
  dependencies: system_deps,
  prelink: true,
  install: true,
)

c10lite_dep = declare_dependency(
  sources: generated_headers,
  include_directories: public_includes,
  link_with: c10lite_shared,
)
# For a parent project. The first is also what it gets when it asks for neither kind.
meson.override_dependency('c10lite', c10lite_dep, static: false)
meson.override_dependency(
  'c10lite',
  declare_dependency(
    sources: generated_headers,
    include_directories: public_includes,
    link_with: c10lite_static,
  ),
  static: true,
)
subdir('cmake')
import('pkgconfig').generate(
  c10lite_shared,
  libraries_private: system_deps,
  description: 'A small tensor runtime with the semantics of PyTorch',
)

subdir('modules')
