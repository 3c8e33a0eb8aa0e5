op_tables += files('grid_sample.toml', 'interpolate.toml')
core_sources += files('grid_sample.c', 'interpolate.c')
