op_tables += files('pooling.toml', 'unpooling.toml')
core_sources += files('pooling.c', 'pooling_2d.c')
