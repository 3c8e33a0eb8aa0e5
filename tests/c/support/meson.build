c_test_support += files(
  'faults.c',
  'folder.c',
  'instruction_sets.c',
  'runner.c',
  'survival.c',
  'tensors.c',
  'zip_writer.c',
)
