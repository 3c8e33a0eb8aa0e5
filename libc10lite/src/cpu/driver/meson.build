driver_sources += files(
  'block.c',
  'cast.c',
  'elementwise.c',
  'long_sums.c',
  'map.c',
  'reduce.c',
  'staging.c',
  'update.c',
)
core_sources += files('choose_isa.c', 'tasks.c')
