core_sources += files(
  'accumulate.c',
  'backward.c',
  'clip.c',
  'custom_function.c',
  'engine.c',
  'formula.c',
  'forward.c',
  'history.c',
  'hooks.c',
  'node.c',
  'op_node.c',
  'record.c',
  'registered.c',
  'saved.c',
  'schedule.c',
  'streams.c',
  'strided.c',
  'tangent.c',
  'variable.c',
)

subdir('derivatives')
