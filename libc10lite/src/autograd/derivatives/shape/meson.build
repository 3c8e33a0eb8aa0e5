derivative_tables += files(
  'copy.toml',
  'join.toml',
  'layout.toml',
  'pad.toml',
  'rearrange.toml',
  'reshape.toml',
  'slice.toml',
  'triangle.toml',
  'view.toml',
)
core_sources += files('join.c', 'rearrange.c', 'slice.c', 'view.c')
