c_tests += files('cast.c', 'dtypes.c', 'elementwise.c', 'vec.c')
