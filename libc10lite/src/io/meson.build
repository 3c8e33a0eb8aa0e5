core_sources += files(
  'deep_copy.c',
  'dlpack.c',
  'json.c',
  'print.c',
  'print_number.c',
  'safetensors.c',
  'safetensors_header.c',
  'safetensors_index.c',
  'safetensors_save.c',
  'zip.c',
)
