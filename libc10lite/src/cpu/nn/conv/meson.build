kernel_sources += files(
  'convolution.c',
  'convolution_backward_input.c',
  'convolution_backward_weight.c',
  'patches.c',
)
scalar_kernel_sources += files('complex_parts.c')
