op_tables += files('recurrence.toml')
core_sources += files('recurrence.c', 'recurrence_layers.c')
