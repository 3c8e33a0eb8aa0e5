derivative_tables += files(
  'bincount.toml',
  'extremum.toml',
  'histogram.toml',
  'logsumexp.toml',
  'scan.toml',
  'search.toml',
  'selection.toml',
  'sort.toml',
  'sum.toml',
  'unique.toml',
  'variance.toml',
)
core_sources += files('sum.c')
