core_sources += files('window.c')

subdir('attention')
subdir('conv')
subdir('loss')
subdir('norm')
subdir('pool')
subdir('recurrent')
subdir('resample')
