from_op_table = {
  'input': op_tables,
  'command': [
    python,
    '-B',
    files('generate.py'),
    '--tables',
    '@INPUT@',
    '--outputs',
    '@OUTPUT@',
  ],
  'depend_files': files(
    'c_output.py',
    'c_types.py',
    'op_table.py',
    'python_keywords.py',
    'python_output.py',
    'reference_output.py',
  ),
}
derivatives = custom_target(
  input: op_tables,
  output: ['derivatives.h', 'derivatives.c'],
  command: from_op_table['command'] + ['--derivatives', derivative_tables],
  depend_files: from_op_table['depend_files'] + files(
    'derivative_output.py',
    'derivative_table.py',
    'formula_compiler.py',
    'formula_values.py',
  ),
)
compile_ffi = files('compile_ffi.py')
