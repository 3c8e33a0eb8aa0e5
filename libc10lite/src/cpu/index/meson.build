kernel_sources += files(
  'combine.c',
  'embedding.c',
  'gather.c',
  'nonzero.c',
  'picks.c',
  'scatter.c',
)
