kernel_sources += files(
  'channels_last.c',
  'convolution.c',
  'convolution_backward_input.c',
  'convolution_backward_weight.c',
  'depthwise.c',
  'direct.c',
  'filter_product.c',
  'linear.c',
  'packed_convolution.c',
  'patches.c',
  'transposition.c',
  'winograd.c',
)
scalar_kernel_sources += files('complex_parts.c')
