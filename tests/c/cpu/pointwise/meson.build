c_tests += files('activation_backward.c', 'complex.c', 'division.c', 'elementary.c', 'power.c', 'special.c')
