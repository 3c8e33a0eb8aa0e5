kernel_sources += files(
  'channel_norm.c',
  'channel_norm_backward.c',
  'channel_norm_backward_columns.c',
  'channel_norm_columns.c',
  'layer_norm.c',
  'layer_norm_backward.c',
  'softmax.c',
  'softmax_backward.c',
)
