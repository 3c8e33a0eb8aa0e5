c_tests += files('clip.c', 'custom_function.c', 'engine.c', 'hooks.c')
