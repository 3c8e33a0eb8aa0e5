derivative_tables += files('recurrence.toml')
core_sources += files('recurrence.c')
