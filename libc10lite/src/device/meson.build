core_sources += files(
  'allocator.c',
  'buffer_cache.c',
  'buffer_plan.c',
  'cpu_memory.c',
  'device.c',
  'event.c',
  'heap.c',
  'meta.c',
  'module.c',
  'properties.c',
  'registry.c',
  'stream.c',
)
