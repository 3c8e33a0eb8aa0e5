derivative_tables += files('convolution.toml', 'packed_convolution.toml', 'patches.toml')
