op_tables += files('attention.toml', 'multi_head.toml', 'transformer.toml')
core_sources += files('attention.c')
