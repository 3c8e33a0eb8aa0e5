c_tests += files('faults.c', 'load.c', 'session.c', 'training.c')
c_test_support += files('files.c')
c_test_support += custom_target(
  output: 'file_contents.c',
  command: [python, '-B', files('write_files.py'), '@OUTPUT@'],
  env: {'PYTHONPATH': meson.project_source_root() / 'tests/py'},
  depend_files: files('../../py/program_cases.py', '../../py/pt2_writer.py'),
)
