c_tests += files('dispatch.c', 'extend.c', 'schema.c', 'sym_int.c')
