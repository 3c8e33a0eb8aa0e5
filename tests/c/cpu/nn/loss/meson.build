c_tests += files('loss.c', 'loss_backward.c')
