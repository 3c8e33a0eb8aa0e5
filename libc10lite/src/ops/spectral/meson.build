op_tables += files('fft.toml', 'shift.toml', 'stft.toml', 'window.toml')
core_sources += files('fft.c')
