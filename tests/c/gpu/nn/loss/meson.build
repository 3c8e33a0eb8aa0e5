gpu_tests += files('class_loss.c')
