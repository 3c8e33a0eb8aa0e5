op_tables += files('class_loss.toml', 'ctc_loss.toml', 'margin_loss.toml', 'pointwise_loss.toml')
core_sources += files('class_loss.c', 'ctc_loss.c', 'pointwise_loss.c')
