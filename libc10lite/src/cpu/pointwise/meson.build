kernel_sources += files(
  'activation.c',
  'activation_backward.c',
  'add_clamp.c',
  'binary.c',
  'choose.c',
  'compare.c',
  'complex.c',
  'division.c',
  'dropout.c',
  'elementary.c',
  'logical.c',
  'power.c',
  'unary.c',
)
scalar_kernel_sources += files('complex_math.c')
