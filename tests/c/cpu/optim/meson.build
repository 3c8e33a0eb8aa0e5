c_tests += files('step.c')
