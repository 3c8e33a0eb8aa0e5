op_tables += files('step.toml')
core_sources += files('step.c')
