derivative_tables += files('fft.toml')
