kernel_sources += files(
  'extremum.c',
  'logsumexp.c',
  'radix_sort.c',
  'scan.c',
  'scan_driver.c',
  'sort.c',
  'sum.c',
  'variance.c',
)
scalar_kernel_sources += files('bincount.c')
