kernel_sources += files(
  'extremum.c',
  'logsumexp.c',
  'radix_sort.c',
  'scan.c',
  'scan_driver.c',
  'selection.c',
  'sort.c',
  'sum.c',
  'unique.c',
  'variance.c',
)
scalar_kernel_sources += files('bincount.c', 'histogram.c', 'search.c')
