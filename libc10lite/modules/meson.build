module_flags = get_option('tests') ? ['-DMODULE_CHECKS_INVARIANTS'] : []

# A module sees the public headers only, and binds to whichever copy of the library loads it.
module_dep = declare_dependency(
  sources: generated_headers,
  compile_args: module_flags,
  include_directories: [public_includes, include_directories('.')],
  dependencies: system_deps,
)

# By name, how each is linked. The Python package links its own copies.
module_recipes = {}
subdir('sim')
subdir('gpu')
subdir('mpi')
subdir('lapack')

modules = []
foreach name, recipe : module_recipes
  modules += shared_module('c10lite_' + name, install: true, kwargs: recipe)
  alias_target('c10lite_' + name, modules[-1])
endforeach
module_folder = meson.current_build_dir()
