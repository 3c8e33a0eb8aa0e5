kernel_sources += files(
  'accumulate.c',
  'embedding.c',
  'gather.c',
  'indexed.c',
  'nonzero.c',
  'repeats.c',
  'scatter.c',
)
