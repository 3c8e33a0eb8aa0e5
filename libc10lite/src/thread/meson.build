core_sources += files(
  'grad_mode.c',
  'guard.c',
  'hazards.c',
  'intra_op_pool.c',
  'key_sets.c',
  'launch.c',
  'parallel_reduce.c',
  'snapshot.c',
  'task.c',
  'task_pool.c',
  'thread_count.c',
)
