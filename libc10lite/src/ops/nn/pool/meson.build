op_tables += files('pooling.toml')
core_sources += files('pooling.c')
