# The pool as it is must show no fault, and each copy with a step removed must show this one.
faults = {
  'atomic_claim': 'chunk run twice',
  'caller_wake': 'lost wake-up',
  'last_look': 'lost wake-up',
  'unpark': 'lost wake-up',
  'wake_signal': 'lost wake-up',
}

variants = {'whole': {'source': 'thread/intra_op_pool.c', 'copy': [], 'fault': []}}
foreach step, fault : faults
  copy = custom_target(
    input: meson.project_source_root() / 'libc10lite/src/thread/intra_op_pool.c',
    output: 'without_' + step + '.h',
    command: [python, files('remove_step.py'), step, '@INPUT@', '@OUTPUT@'],
  )
  variants += {'without_' + step: {'source': 'without_' + step + '.h', 'copy': copy, 'fault': fault}}
endforeach

foreach name, variant : variants
  program = executable(
    name,
    'explore.c',
    'scheduler.c',
    variant['copy'],
    c_args: '-DPOOL_SOURCE="@0@"'.format(variant['source']),
    objects: library_objects,
    dependencies: internal_dep,
    override_options: ['optimization=1'],
  )
  test('schedule/' + name, program, args: variant['fault'], suite: 'c', timeout: 600)
endforeach
