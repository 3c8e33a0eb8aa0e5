core_sources += files(
  'builtin.c',
  'cpu_fallback.c',
  'deliver.c',
  'formula.c',
  'planner.c',
  'precision.c',
  'transfer.c',
)
