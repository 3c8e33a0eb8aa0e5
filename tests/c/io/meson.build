c_tests += files(
  'deep_copy.c',
  'dlpack.c',
  'json.c',
  'print.c',
  'safetensors.c',
  'safetensors_save.c',
  'state_dict.c',
  'zip.c',
)
