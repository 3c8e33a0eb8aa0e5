derivative_tables += files('grid_sample.toml', 'interpolate.toml')
