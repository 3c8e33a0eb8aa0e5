# Each folder adds its files to these lists. schedule/ has programs of its own.
c_tests = []
gpu_tests = []  # need a CUDA device; gpu/host/meson.build runs them
c_test_support = []  # hold no cases

subdir('faults')  # first, for the sake of faults/first_use.c
subdir('autograd')
subdir('base')
subdir('comm')
subdir('cpu')
subdir('device')
subdir('dispatch')
subdir('gpu')
subdir('io')
subdir('ops')
subdir('program')
subdir('support')
subdir('tensor')
subdir('thread')
