core_sources += files(
  'ambient.c',
  'autocast.c',
  'autocast_policy.c',
  'builtin.c',
  'cpu_fallback.c',
  'deliver.c',
  'formula.c',
  'planner.c',
  'precision.c',
  'transfer.c',
)
