mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi.found() and not meson.is_cross_build()
  mpi_objects = static_library(
    'mpi_objects',
    'lifetime.c',
    'threads.c',
    'transport.c',
    dependencies: [module_dep, mpi],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
  module_recipes += {'mpi': {'link_whole': mpi_objects}}
endif
