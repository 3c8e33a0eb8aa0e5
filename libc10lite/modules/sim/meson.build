sim = static_library(
  'sim_objects',
  'kernels.c',
  'memory.c',
  'sim.c',
  'streams.c',
  dependencies: module_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

module_recipes += {'sim': {'link_whole': sim}}
