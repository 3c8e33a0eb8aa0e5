op_tables += files('embedding.toml', 'gather.toml', 'nonzero.toml', 'scatter.toml')
core_sources += files(
  'embedding.c',
  'gather.c',
  'indexing.c',
  'nonzero.c',
  'scatter.c',
  'selection.c',
  'subscript.c',
)
