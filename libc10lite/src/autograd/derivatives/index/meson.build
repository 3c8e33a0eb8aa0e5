derivative_tables += files(
  'embedding.toml',
  'embedding_bag.toml',
  'gather.toml',
  'masked_scatter.toml',
  'nonzero.toml',
  'scatter.toml',
)
core_sources += files('scatter.c')
