derivative_tables += files('memory_format.toml')
