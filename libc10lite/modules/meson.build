# A module sees the public headers only, and binds to whichever copy of the library loads it.
module_dep = declare_dependency(
  sources: generated_headers,
  include_directories: public_includes,
  dependencies: system_deps,
)

sim = static_library(
  'sim_objects',
  'sim/kernels.c',
  'sim/memory.c',
  'sim/sim.c',
  'sim/streams.c',
  dependencies: module_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# By name, how each is linked. The Python package links its own copies.
module_recipes = {'sim': {'link_whole': sim}}
subdir('gpu')

mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi.found() and not meson.is_cross_build()
  mpi_objects = static_library(
    'mpi_objects',
    'mpi/lifetime.c',
    'mpi/transport.c',
    dependencies: [module_dep, mpi],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
  module_recipes += {'mpi': {'link_whole': mpi_objects}}
endif

modules = []
foreach name, recipe : module_recipes
  modules += shared_module('c10lite_' + name, install: true, kwargs: recipe)
endforeach
module_folder = meson.current_build_dir()
