c_tests += files(
  'guard.c',
  'launch.c',
  'parallel_for.c',
  'parallel_reduce.c',
  'snapshot.c',
  'task_pool.c',
)
