wants_mpi = get_option('mpi').require(
  cc.has_function('on_exit'),
  error_message: 'the module needs on_exit, which this C library lacks, to tell a failing process from one that is done',
)
mpi = dependency('mpi', language: 'c', required: wants_mpi, include_type: 'system')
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
