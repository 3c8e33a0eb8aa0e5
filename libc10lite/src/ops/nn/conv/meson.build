op_tables += files('convolution.toml', 'patches.toml')
core_sources += files('convolution.c', 'patches.c')
