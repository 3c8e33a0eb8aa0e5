derivative_tables += files('convolution.toml')
