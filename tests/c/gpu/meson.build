# tests/meson.build enters host/, once the program that its tests run is defined.
c_test_support += files('check.c')
gpu_tests += files('grids.c')

subdir('collectives')
subdir('create')
subdir('index')
subdir('linalg')
subdir('nn')
subdir('optim')
subdir('pointwise')
subdir('reduce')
subdir('shape')
