op_tables += files(
  'copy.toml',
  'join.toml',
  'layout.toml',
  'rearrange.toml',
  'reshape.toml',
  'slice.toml',
  'triangle.toml',
  'view.toml',
)
core_sources += files(
  'copy.c',
  'join.c',
  'layout.c',
  'rearrange.c',
  'reshape.c',
  'slice.c',
  'triangle.c',
  'view.c',
)
