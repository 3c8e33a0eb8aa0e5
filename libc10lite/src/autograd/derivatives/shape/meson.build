derivative_tables += files(
  'copy.toml',
  'join.toml',
  'layout.toml',
  'rearrange.toml',
  'reshape.toml',
  'slice.toml',
  'triangle.toml',
  'view.toml',
)
core_sources += files('rearrange.c', 'view.c')
