lapack = static_library(
  'lapack_objects',
  'decompositions.c',
  'library.c',
  'module.c',
  'solvers.c',
  'task.c',
  dependencies: module_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

module_recipes += {'lapack': {'link_whole': lapack}}
