derivative_tables += files('factory.toml', 'random.toml', 'range.toml')
