gpu_tests += files('step.c')
