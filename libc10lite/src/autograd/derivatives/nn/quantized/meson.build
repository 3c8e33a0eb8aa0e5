derivative_tables += files('embedding.toml', 'linear.toml', 'quantize.toml')
