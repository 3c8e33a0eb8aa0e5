derivative_tables += files(
  'channel_norm.toml',
  'layer_norm.toml',
  'normalize.toml',
  'softmax.toml',
)
