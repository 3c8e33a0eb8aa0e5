derivative_tables += files('convolution.toml', 'patches.toml')
