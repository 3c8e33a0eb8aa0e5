derivative_tables += files('class_loss.toml', 'pointwise_loss.toml')
