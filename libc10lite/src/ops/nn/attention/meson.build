op_tables += files('attention.toml')
core_sources += files('attention.c')
