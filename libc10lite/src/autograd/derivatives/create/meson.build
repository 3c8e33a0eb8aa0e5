derivative_tables += files('factory.toml', 'random.toml', 'range.toml')
derivative_tables += files('rejection.toml')
