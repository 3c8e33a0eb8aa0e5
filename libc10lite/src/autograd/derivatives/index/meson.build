derivative_tables += files('embedding.toml', 'gather.toml', 'nonzero.toml', 'scatter.toml')
core_sources += files('scatter.c')
