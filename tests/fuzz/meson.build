choosing_arguments = files('calls/arguments.c', 'calls/choices.c', 'calls/operands.c', 'calls/roles.c')

fuzz_settings = {
  'sources': choosing_arguments + files(
    '../c/support/zip_writer.c',
    'calls/call.c',
    'calls/derivatives.c',
    'calls/trace.c',
    'harness.c',
    'memory_cap.c',
    'scratch.c',
    'targets/device.c',
    'targets/einsum.c',
    'targets/ops.c',
    'targets/program.c',
    'targets/safetensors.c',
    'targets/schema.c',
    'targets/state_dict.c',
    'targets/zip.c',
  ),
  'include_directories': include_directories('../c'),
  'objects': library_objects,
  'dependencies': internal_dep,
  'export_dynamic': true,  # so that it can load modules
  'override_options': ['optimization=1'],
}
capped = []
foreach name : [
  'malloc', 'calloc', 'realloc', 'posix_memalign', 'c10i_pages_map',  # for memory_cap.c
  'c10i_run_block', 'c10l_op_call',  # for targets/program.c
]
  capped += '-Wl,--wrap=' + name
endforeach

# Only clang can link this; see run.sh.
executable(
  'fuzzer',
  'fuzzer.c',
  link_args: capped + ['-fsanitize=fuzzer'],
  build_by_default: false,
  kwargs: fuzz_settings,
)

replay = executable('replay', 'replay.c', link_args: capped, kwargs: fuzz_settings)
foreach name : ['device', 'einsum', 'ops', 'program', 'safetensors', 'schema', 'shard_index', 'state_dict', 'zip']
  test(
    'fuzz/' + name,
    replay,
    args: [name, meson.current_source_dir() / 'inputs' / name],
    env: c_test_settings,
    depends: modules,
    suite: 'c',
    timeout: 600,
  )
endforeach

# Its tensors are too small for threads, and what it checks is alike on every processor.
if 'thread' not in get_option('b_sanitize') and not meson.is_cross_build()
  op_faults = executable(
    'op_faults',
    link_args: wrapped,
    kwargs: fuzz_settings + {'sources': ['op_faults.c', choosing_arguments, c_test_support]},
  )
  test('faults/every_op', op_faults, env: c_test_settings, depends: modules, suite: 'c', timeout: 600)
endif
