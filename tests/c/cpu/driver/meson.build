c_tests += files('cast.c', 'elementwise.c', 'vec.c')
