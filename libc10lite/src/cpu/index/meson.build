kernel_sources += files(
  'accumulate.c',
  'embedding.c',
  'embedding_bag.c',
  'gather.c',
  'indexed.c',
  'nonzero.c',
  'repeats.c',
  'scatter.c',
)
scalar_kernel_sources += files('accumulate_complex.c', 'masked_scatter.c')
