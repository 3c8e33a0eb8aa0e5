# pip installs only what carries this tag, which leaves out the C user's copy.
package = python.get_install_dir() / 'c10lite'
into_package = {'install': true, 'install_tag': 'python-runtime'}

# Where running the source in place would have left bytecode. Meson takes no pattern for these.
bytecode_folders = run_command(
  python,
  '-c',
  'import os, sys; os.chdir(sys.argv[1]); print(*(f"{x[0]}/__pycache__"[2:] for x in os.walk(".")))',
  meson.current_source_dir() / 'c10lite',
  check: true,
).stdout().split()
install_subdir(
  'c10lite',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: bytecode_folders,
)

python_generated = [
  custom_target(
    output: [
      '_ops.py',
      '_more_ops.py',
      '_functional.py',
      '_more_functional.py',
      '_linalg.py',
      '_fft.py',
      '_special.py',
      'reference.md',
    ],
    install_dir: package,
    kwargs: from_op_table + into_package,
  ),
  custom_target(
    input: [
      interface_headers,
      generated_headers[0],
      'native/callbacks.h',
      'native/gpu.h',
      'native/mapping.h',
      'native/packages.h',
      'native/sink.h',
      'native/spelling.h',
    ],
    output: '_ffi.py',
    command: [python, compile_ffi, '@OUTPUT@', '@INPUT@'],
    install_dir: package,
    kwargs: into_package,
  ),
  custom_target(
    output: ['ops.h', 'op_args.h', 'internal_ops.h'],
    install_dir: package / 'include/c10lite',
    kwargs: from_op_table + into_package,
  ),
]
install_data(public_headers, install_dir: package / 'include/c10lite', install_tag: 'python-runtime')
install_data(
  vec_headers,
  install_dir: package / 'include/c10lite/vec',
  install_tag: 'python-runtime',
)

# It has the soname of an installed library, so what was linked to either finds the one that is loaded.
# A wheel cannot hold the links that go with a version.
python_library = shared_library(
  'c10lite',
  'native/callbacks.c',
  'native/dlpack.c',
  'native/getters.c',
  'native/gpu.c',
  'native/guards.c',
  'native/lists.c',
  'native/mapping.c',
  'native/methods.c',
  'native/numpy.c',
  'native/ownership.c',
  'native/packages.c',
  'native/sink.c',
  'native/spelling.c',
  'native/start.c',
  'native/views.c',
  name_suffix: 'so.' + meson.project_version().split('.')[0],
  objects: library_objects,
  implicit_include_directories: false,
  dependencies: internal_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: shared_link_args,
  install_dir: package / 'lib',
  kwargs: into_package,
)

foreach name, recipe : module_recipes
  modules += shared_module(
    'c10lite_' + name,
    install_dir: package / 'lib',
    kwargs: recipe + into_package,
  )
endforeach
