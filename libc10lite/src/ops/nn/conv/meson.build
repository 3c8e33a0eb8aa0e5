op_tables += files('convolution.toml')
core_sources += files('convolution.c')
