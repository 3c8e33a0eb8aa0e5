c_tests += files('cast.c', 'dtypes.c', 'elementwise.c', 'long_sums.c', 'vec.c')
