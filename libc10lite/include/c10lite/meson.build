# What a binding needs.
interface_headers = files(
  'api.h',
  'autograd.h',
  'backend.h',
  'clip.h',
  'compare.h',
  'cpu.h',
  'cpu_fallback.h',
  'custom_function.h',
  'deep_copy.h',
  'device.h',
  'device_memory.h',
  'dispatch.h',
  'dlpack.h',
  'dtype.h',
  'dtype_limits.h',
  'error.h',
  'forward_ad.h',
  'generator.h',
  'grad_mode.h',
  'group.h',
  'guard.h',
  'keys.h',
  'library.h',
  'object.h',
  'parallel.h',
  'safetensors.h',
  'scalar.h',
  'state_dict.h',
  'stream.h',
  'subscript.h',
  'future.h',
  'pool.h',
  'print.h',
  'profiler.h',
  'snapshot.h',
  'tensor.h',
  'value.h',
)
public_headers = interface_headers + files('c10lite.h', 'convert.h', 'formulas.h', 'plan.h', 'transport.h', 'vec.h')
vec_headers = files(
  'vec/avx2.h',
  'vec/avx512.h',
  'vec/math.h',
  'vec/memory.h',
  'vec/neon.h',
  'vec/portable.h',
)

generated_headers = custom_target(
  output: ['ops.h', 'op_args.h', 'internal_ops.h'],
  kwargs: from_op_table,
  install: true,
  install_dir: get_option('includedir') / 'c10lite',
  install_tag: 'devel',
)
install_headers(public_headers, subdir: 'c10lite')
install_headers(vec_headers, subdir: 'c10lite/vec')
