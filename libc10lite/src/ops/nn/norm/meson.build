op_tables += files(
  'channel_norm.toml',
  'gumbel_softmax.toml',
  'layer_norm.toml',
  'normalize.toml',
  'softmax.toml',
  'weight_norm.toml',
)
core_sources += files('channel_norm.c', 'layer_norm.c', 'norm.c', 'softmax.c')
