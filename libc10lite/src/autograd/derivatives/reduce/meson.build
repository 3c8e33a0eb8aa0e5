derivative_tables += files(
  'bincount.toml',
  'extremum.toml',
  'logsumexp.toml',
  'scan.toml',
  'sort.toml',
  'sum.toml',
  'variance.toml',
)
core_sources += files('sum.c')
