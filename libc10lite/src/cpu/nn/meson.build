kernel_sources += files('frames.c')

subdir('attention')
subdir('conv')
subdir('loss')
subdir('norm')
subdir('pool')
