op_tables += files(
  'bincount.toml',
  'calculus.toml',
  'covariance.toml',
  'extremum.toml',
  'logsumexp.toml',
  'scan.toml',
  'sort.toml',
  'sum.toml',
  'variance.toml',
)
core_sources += files(
  'bincount.c',
  'extremum.c',
  'logsumexp.c',
  'reduce.c',
  'scan.c',
  'sort.c',
  'sum.c',
  'variance.c',
)
