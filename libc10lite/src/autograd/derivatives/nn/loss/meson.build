derivative_tables += files('class_loss.toml', 'ctc_loss.toml', 'pointwise_loss.toml')
