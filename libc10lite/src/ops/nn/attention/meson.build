op_tables += files('attention.toml', 'multi_head.toml')
core_sources += files('attention.c')
