derivative_tables += files(
  'activation.toml',
  'add_clamp.toml',
  'binary.toml',
  'choose.toml',
  'compare.toml',
  'complex.toml',
  'division.toml',
  'dropout.toml',
  'elementary.toml',
  'logical.toml',
  'power.toml',
  'unary.toml',
)
core_sources += files('activation.c')
