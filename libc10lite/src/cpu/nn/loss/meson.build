kernel_sources += files('class_loss.c', 'class_loss_backward.c', 'ctc_loss.c', 'pointwise_loss.c')
