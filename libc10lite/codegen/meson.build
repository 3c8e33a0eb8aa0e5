generator_modules = files(
  'aten_lines.py',
  'aten_output.py',
  'body_output.py',
  'c_functions.py',
  'c_tables.py',
  'c_types.py',
  'derivative_output.py',
  'derivative_table.py',
  'formula_builtins.py',
  'formula_callers.py',
  'formula_expressions.py',
  'formula_operators.py',
  'formula_precision.py',
  'formula_statements.py',
  'formula_values.py',
  'op_table.py',
  'python_functions.py',
  'python_keywords.py',
  'python_modules.py',
  'python_overloads.py',
  'python_signatures.py',
  'reference_output.py',
  'schema.py',
)

# The keywords of a custom_target whose outputs generate.py knows by their names.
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
  'depend_files': generator_modules,
}
bodies = custom_target(output: ['bodies.h', 'bodies.c'], kwargs: from_op_table)
derivatives = custom_target(
  input: op_tables,
  output: ['derivatives.h', 'derivatives.c'],
  command: from_op_table['command'] + ['--derivatives', derivative_tables],
  depend_files: generator_modules,
)
compile_ffi = files('compile_ffi.py')
