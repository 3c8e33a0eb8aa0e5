# A family of ops is its rows in src/ops/NAME.toml and their functions in src/ops/NAME.c.
op_families = [
  'activation',
  'activation_backward',
  'add_clamp',
  'attention',
  'binary',
  'bincount',
  'cdist',
  'choose',
  'class_loss',
  'compare',
  'complex',
  'convolution',
  'copy',
  'create',
  'division',
  'dropout',
  'einsum',
  'index',
  'join',
  'layout',
  'logical',
  'logsumexp',
  'loss',
  'math',
  'matmul',
  'nonzero',
  'normalize',
  'optimizer',
  'pooling',
  'power',
  'random',
  'range',
  'rearrange',
  'reduce',
  'reshape',
  'scan',
  'scatter',
  'slice',
  'sort',
  'standardize',
  'triangle',
  'unary',
  'view',
]

# A family of derivatives is its formulas in src/autograd/derivatives/NAME.toml, and the C functions
# that those call, if any, in NAME.c beside it.
derivative_families = [
  'activation',
  'attention',
  'binary',
  'class_loss',
  'complex',
  'convolution',
  'copy',
  'distance',
  'index',
  'loss',
  'matmul',
  'pooling',
  'random',
  'rearrange',
  'reduce',
  'scatter',
  'sort',
  'standardize',
  'unary',
  'view',
]

# Compiled once per instruction set.
kernel_sources = files(
  'src/cpu/activation.c',
  'src/cpu/activation_backward.c',
  'src/cpu/add_clamp.c',
  'src/cpu/attention.c',
  'src/cpu/attention_backward.c',
  'src/cpu/attention_scores.c',
  'src/cpu/binary.c',
  'src/cpu/block.c',
  'src/cpu/cast.c',
  'src/cpu/cdist.c',
  'src/cpu/cdist_backward.c',
  'src/cpu/channel_norm.c',
  'src/cpu/channel_norm_backward.c',
  'src/cpu/channel_norm_backward_columns.c',
  'src/cpu/channel_norm_columns.c',
  'src/cpu/choose.c',
  'src/cpu/class_loss.c',
  'src/cpu/class_loss_backward.c',
  'src/cpu/combine.c',
  'src/cpu/compare.c',
  'src/cpu/complex.c',
  'src/cpu/convolution.c',
  'src/cpu/convolution_backward_input.c',
  'src/cpu/convolution_backward_weight.c',
  'src/cpu/copy.c',
  'src/cpu/distances.c',
  'src/cpu/division.c',
  'src/cpu/dropout.c',
  'src/cpu/elementwise.c',
  'src/cpu/embedding.c',
  'src/cpu/extremum.c',
  'src/cpu/frames.c',
  'src/cpu/gemm.c',
  'src/cpu/gemm_generic.c',
  'src/cpu/gemm_indirect.c',
  'src/cpu/gemm_one_row.c',
  'src/cpu/gemm_packed.c',
  'src/cpu/gemm_panels.c',
  'src/cpu/gemm_tile.c',
  'src/cpu/gemm_unpacked.c',
  'src/cpu/index.c',
  'src/cpu/join.c',
  'src/cpu/layer_norm.c',
  'src/cpu/layer_norm_backward.c',
  'src/cpu/logical.c',
  'src/cpu/logsumexp.c',
  'src/cpu/loss.c',
  'src/cpu/map.c',
  'src/cpu/math.c',
  'src/cpu/matmul.c',
  'src/cpu/nonzero.c',
  'src/cpu/optimizer.c',
  'src/cpu/order.c',
  'src/cpu/philox.c',
  'src/cpu/picks.c',
  'src/cpu/pooling.c',
  'src/cpu/power.c',
  'src/cpu/random.c',
  'src/cpu/random_indices.c',
  'src/cpu/range.c',
  'src/cpu/rearrange.c',
  'src/cpu/reduce.c',
  'src/cpu/sample.c',
  'src/cpu/scan.c',
  'src/cpu/scatter.c',
  'src/cpu/softmax.c',
  'src/cpu/softmax_backward.c',
  'src/cpu/sort.c',
  'src/cpu/sum.c',
  'src/cpu/triangle.c',
  'src/cpu/unary.c',
  'src/cpu/update.c',
  'src/cpu/variance.c',
)

# The kernels of rows with `vectorized = false`, compiled once, beside the portable ones.
scalar_kernel_sources = files(
  'src/cpu/bincount.c',
  'src/cpu/pooling_backward.c',
  'src/cpu/pooling_scalar.c',
)

core_sources = files(
  'src/autograd/accumulate.c',
  'src/autograd/backward.c',
  'src/autograd/custom_function.c',
  'src/autograd/engine.c',
  'src/autograd/formula.c',
  'src/autograd/forward.c',
  'src/autograd/history.c',
  'src/autograd/hooks.c',
  'src/autograd/node.c',
  'src/autograd/op_node.c',
  'src/autograd/record.c',
  'src/autograd/registered.c',
  'src/autograd/saved.c',
  'src/autograd/schedule.c',
  'src/autograd/streams.c',
  'src/autograd/strided.c',
  'src/autograd/tangent.c',
  'src/autograd/variable.c',
  'src/base/builder.c',
  'src/base/capsule.c',
  'src/base/cpu_count.c',
  'src/base/cpu_features.c',
  'src/base/error.c',
  'src/base/library.c',
  'src/base/lock.c',
  'src/base/memory.c',
  'src/base/object.c',
  'src/base/os_affinity.c',
  'src/base/os_entropy.c',
  'src/base/os_file.c',
  'src/base/os_library.c',
  'src/base/os_number.c',
  'src/base/os_pages.c',
  'src/base/os_save.c',
  'src/base/os_share.c',
  'src/base/os_thread.c',
  'src/base/text.c',
  'src/base/version.c',
  'src/comm/between_hosts.c',
  'src/comm/board.c',
  'src/comm/collectives.c',
  'src/comm/exchange.c',
  'src/comm/fold.c',
  'src/comm/group.c',
  'src/comm/join.c',
  'src/comm/message.c',
  'src/comm/network.c',
  'src/comm/quantize.c',
  'src/comm/terms.c',
  'src/cpu/select.c',
  'src/device/allocator.c',
  'src/device/cpu_memory.c',
  'src/device/device.c',
  'src/device/event.c',
  'src/device/heap.c',
  'src/device/meta.c',
  'src/device/module.c',
  'src/device/registry.c',
  'src/device/stream.c',
  'src/dispatch/boxing.c',
  'src/dispatch/call_device.c',
  'src/dispatch/dispatch.c',
  'src/dispatch/explain.c',
  'src/dispatch/mode.c',
  'src/dispatch/profile_report.c',
  'src/dispatch/profiler.c',
  'src/dispatch/registration.c',
  'src/dispatch/schema.c',
  'src/dispatch/table.c',
  'src/dispatch/value.c',
  'src/dispatch/version_kernel.c',
  'src/init.c',
  'src/io/deep_copy.c',
  'src/io/dlpack.c',
  'src/io/json.c',
  'src/io/print.c',
  'src/io/print_number.c',
  'src/io/safetensors.c',
  'src/io/safetensors_header.c',
  'src/io/safetensors_index.c',
  'src/io/safetensors_save.c',
  'src/ops/builtin.c',
  'src/ops/cpu_fallback.c',
  'src/ops/deliver.c',
  'src/ops/einsum_equation.c',
  'src/ops/elementwise.c',
  'src/ops/gather.c',
  'src/ops/planner.c',
  'src/ops/selection.c',
  'src/ops/subscript.c',
  'src/ops/transfer.c',
  'src/ops/window.c',
  'src/tensor/device_memory.c',
  'src/tensor/construct.c',
  'src/tensor/dtype.c',
  'src/tensor/dtype_limits.c',
  'src/tensor/generator.c',
  'src/tensor/getters.c',
  'src/tensor/iter.c',
  'src/tensor/list.c',
  'src/tensor/overlap.c',
  'src/tensor/reassign.c',
  'src/tensor/result_type.c',
  'src/tensor/scalar.c',
  'src/tensor/shape.c',
  'src/tensor/storage.c',
  'src/tensor/tensor.c',
  'src/thread/grad_mode.c',
  'src/thread/guard.c',
  'src/thread/intra_op_pool.c',
  'src/thread/key_sets.c',
  'src/thread/launch.c',
  'src/thread/parallel_reduce.c',
  'src/thread/snapshot.c',
  'src/thread/task.c',
  'src/thread/task_pool.c',
  'src/thread/thread_count.c',
)

op_tables = []
foreach family : op_families
  op_tables += files('src/ops' / family + '.toml')
  core_sources += files('src/ops' / family + '.c')
endforeach

derivative_tables = []
foreach family : derivative_families
  stem = 'src/autograd/derivatives' / family
  derivative_tables += files(stem + '.toml')
  core_sources += import('fs').is_file(stem + '.c') ? files(stem + '.c') : []
endforeach

from_op_table = {
  'input': op_tables,
  'command': [
    python,
    '-B',
    files('codegen/generate.py'),
    '--tables',
    '@INPUT@',
    '--outputs',
    '@OUTPUT@',
  ],
  'depend_files': files(
    'codegen/c_output.py',
    'codegen/c_types.py',
    'codegen/op_table.py',
    'codegen/python_keywords.py',
    'codegen/python_output.py',
    'codegen/reference_output.py',
  ),
}
derivatives = custom_target(
  input: op_tables,
  output: ['derivatives.h', 'derivatives.c'],
  command: from_op_table['command'] + ['--derivatives', derivative_tables],
  depend_files: from_op_table['depend_files'] + files(
    'codegen/derivative_output.py',
    'codegen/derivative_table.py',
    'codegen/formula_compiler.py',
    'codegen/formula_values.py',
  ),
)
compile_ffi = files('codegen/compile_ffi.py')

op_reference = custom_target(
  output: 'reference.md',
  kwargs: from_op_table,
  install: true,
  install_dir: get_option('datadir') / 'doc/c10lite',
  install_tag: 'doc',
)

subdir('include/c10lite')
public_includes = include_directories('include')
system_deps = [
  dependency('threads'),
  cc.find_library('m'),
  cc.has_function('dlopen') ? [] : cc.find_library('dl'),
]

internal_headers = custom_target(output: ['op_table.h', 'cpu_kernels.h'], kwargs: from_op_table)
internal_dep = declare_dependency(
  sources: [generated_headers, internal_headers],
  include_directories: [public_includes, include_directories('.', 'src')],
  dependencies: system_deps,
)
part_settings = {
  'dependencies': internal_dep,
  'gnu_symbol_visibility': 'hidden',
  'implicit_include_directories': false,
  'pic': true,
}

parts = [
  static_library(
    'core',
    core_sources,
    derivatives,
    custom_target(output: 'op_table.c', kwargs: from_op_table),
    c_args: [
      '-DC10I_VERSION="@0@"'.format(meson.project_version()),
      cc.get_supported_arguments('-fno-semantic-interposition'),
    ],
    override_options: get_option('optimization') == '3' ? ['optimization=2'] : [],
    kwargs: part_settings,
  ),
]

isa_flags = {'default': ['-DC10L_VEC_PORTABLE']}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mfma', '-mf16c']
  isa_flags += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'],
  }
else
  isa_flags += {'neon': []}
endif
kernel_table = custom_target(output: 'cpu_kernels.c', kwargs: from_op_table)
foreach isa, flags : isa_flags
  level = get_option('optimization')
  if level == 'g'
    level = '1'  # gcc's -Og cannot inline the steps that a kernel passes to its driver
  elif level == '3' and isa == 'default'
    level = '2'
  endif
  parts += static_library(
    'cpu_' + isa,
    kernel_sources,
    isa == 'default' ? scalar_kernel_sources : [],
    kernel_table,
    c_args: flags + ['-DC10I_ISA_SUFFIX=_' + isa, '-fno-trapping-math'],
    override_options: ['optimization=' + level],
    kwargs: part_settings,
  )
endforeach

library_objects = []
foreach part : parts
  library_objects += part.extract_all_objects(recursive: true)
endforeach

# Workers and deleters may outlive dlclose, so the library is never unmapped.
shared_link_args = ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions']
c10lite_shared = shared_library(
  'c10lite',
  objects: library_objects,
  dependencies: system_deps,
  link_args: shared_link_args,
  version: meson.project_version(),
  install: true,
)
# As one object file, so that the linker cannot leave out the constructor.
c10lite_static = static_library(
  'c10lite',
  objects: library_objects,
  dependencies: system_deps,
  prelink: true,
  install: true,
)

c10lite_dep = declare_dependency(
  sources: generated_headers,
  include_directories: public_includes,
  link_with: c10lite_shared,
)
# For a parent project. The first is also what it gets when it asks for neither kind.
meson.override_dependency('c10lite', c10lite_dep, static: false)
meson.override_dependency(
  'c10lite',
  declare_dependency(
    sources: generated_headers,
    include_directories: public_includes,
    link_with: c10lite_static,
  ),
  static: true,
)
subdir('cmake')
import('pkgconfig').generate(
  c10lite_shared,
  libraries_private: system_deps,
  description: 'A small tensor runtime with the semantics of PyTorch',
)

subdir('modules')
