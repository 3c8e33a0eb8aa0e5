c_tests += files('custom_function.c', 'engine.c')
