op_tables += files(
  'embedding.toml',
  'embedding_bag.toml',
  'gather.toml',
  'masked_scatter.toml',
  'nonzero.toml',
  'scatter.toml',
  'sparse.toml',
)
core_sources += files(
  'embedding.c',
  'embedding_bag.c',
  'gather.c',
  'indexing.c',
  'masked_scatter.c',
  'nonzero.c',
  'scatter.c',
  'selection.c',
  'subscript.c',
)
