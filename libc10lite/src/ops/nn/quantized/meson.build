op_tables += files('embedding.toml', 'linear.toml', 'quantize.toml')
core_sources += files('embedding.c', 'linear.c', 'quantize.c')
