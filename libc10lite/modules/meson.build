# A module sees the public headers only, and binds to whichever copy of the library loads it.
module_dep = declare_dependency(
  sources: generated_headers,
  include_directories: public_includes,
  dependencies: system_deps,
)

# By name, what each is linked from. The Python package links its own copies.
module_parts = {
  'sim': static_library(
    'sim_objects',
    'sim/kernels.c',
    'sim/memory.c',
    'sim/sim.c',
    'sim/streams.c',
    dependencies: module_dep,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ),
}

modules = []
foreach name, part : module_parts
  modules += shared_module('c10lite_' + name, link_whole: part, install: true)
endforeach
module_folder = meson.current_build_dir()
