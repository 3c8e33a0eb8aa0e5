derivative_tables += files('pooling.toml')
