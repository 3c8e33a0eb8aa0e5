kernel_sources += files(
  'epilogue.c',
  'gemm.c',
  'generic.c',
  'indirect.c',
  'one_row.c',
  'packed.c',
  'panel_product.c',
  'panels.c',
  'small.c',
  'staged.c',
  'tile.c',
  'unpacked.c',
)
