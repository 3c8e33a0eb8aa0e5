op_tables += files('shift.toml')
