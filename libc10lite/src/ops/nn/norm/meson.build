op_tables += files('channel_norm.toml', 'layer_norm.toml', 'normalize.toml', 'softmax.toml')
core_sources += files('layer_norm.c', 'normalize.c')
