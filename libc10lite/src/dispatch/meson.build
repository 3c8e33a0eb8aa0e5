core_sources += files(
  'boxing.c',
  'call_device.c',
  'dispatch.c',
  'explain.c',
  'mode.c',
  'profile_report.c',
  'profiler.c',
  'registration.c',
  'schema.c',
  'table.c',
  'value.c',
  'version_kernel.c',
)
