kernel_sources += files(
  'gemm.c',
  'generic.c',
  'indirect.c',
  'one_row.c',
  'packed.c',
  'panels.c',
  'tile.c',
  'unpacked.c',
)
