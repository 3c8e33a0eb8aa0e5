c_tests += files(
  'join.c',
  'rearrange.c',
  'reshape.c',
  'restride.c',
  'slice.c',
  'triangle.c',
  'view.c',
)
