op_tables += files(
  'adapters.toml',
  'create.toml',
  'decomposed.toml',
  'foreign.toml',
  'functional.toml',
  'gradients.toml',
  'index.toml',
  'linalg.toml',
  'memory_format.toml',
  'nn.toml',
  'pointwise.toml',
  'reduce.toml',
  'shape.toml',
  'shares.toml',
  'spectral.toml',
)
core_sources += files('memory_format.c', 'spelling.c')
