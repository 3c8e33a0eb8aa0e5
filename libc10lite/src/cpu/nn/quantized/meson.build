kernel_sources += files('embedding.c', 'input.c', 'linear.c', 'panel.c', 'quantize.c')
dot_product_sources += files('panel.c')
