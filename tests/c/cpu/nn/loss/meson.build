c_tests += files('ctc_loss.c', 'loss.c', 'loss_backward.c', 'pointwise_loss.c')
