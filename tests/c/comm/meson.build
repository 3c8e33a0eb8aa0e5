c_tests += files('group.c')
