derivative_tables += files('channel_norm.toml', 'layer_norm.toml', 'softmax.toml')
