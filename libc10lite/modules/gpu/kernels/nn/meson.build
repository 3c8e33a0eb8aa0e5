subdir('attention')
subdir('loss')
subdir('norm')
