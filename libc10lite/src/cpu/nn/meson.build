kernel_sources += files('im2col.c')

subdir('attention')
subdir('conv')
subdir('loss')
subdir('norm')
subdir('pool')
subdir('recurrent')
subdir('resample')
