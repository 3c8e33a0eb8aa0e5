op_tables += files('factory.toml', 'random.toml', 'range.toml')
core_sources += files('factory.c', 'random.c', 'range.c')
op_tables += files('rejection.toml')
core_sources += files('rejection.c')
