derivative_tables += files('packed_linear.toml')

subdir('attention')
subdir('conv')
subdir('loss')
subdir('norm')
subdir('pool')
subdir('recurrent')
subdir('resample')
