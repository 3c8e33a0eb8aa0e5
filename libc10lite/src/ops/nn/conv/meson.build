op_tables += files('convolution.toml', 'packed_convolution.toml', 'patches.toml')
core_sources += files('convolution.c', 'packed_convolution.c', 'patches.c')
