op_tables += files('recurrence.toml')
core_sources += files('layers.c', 'recurrence.c')
