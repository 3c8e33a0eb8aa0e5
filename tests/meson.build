# The C tests are one program, run once for each file. It links the library's objects, so that it can
# reach internal functions and intercept allocations.
c_tests = [
  'faults/first_use',  # before any case has used a device
  'autograd/custom_function',
  'autograd/engine',
  'base/cpu_count',
  'base/error',
  'base/object',
  'comm/group',
  'cpu/pointwise/activation_backward',
  'cpu/nn/attention/attention',
  'cpu/nn/attention/attention_backward',
  'cpu/driver/cast',
  'cpu/linalg/cdist',
  'cpu/linalg/cdist_backward',
  'cpu/pointwise/complex',
  'cpu/nn/conv/convolution',
  'cpu/nn/conv/convolution_backward',
  'cpu/pointwise/division',
  'cpu/driver/elementwise',
  'cpu/index/embedding',
  'cpu/nn/loss/loss',
  'cpu/nn/loss/loss_backward',
  'cpu/pointwise/elementary',
  'cpu/linalg/matmul',
  'cpu/nn/norm/softmax',
  'cpu/optim/step',
  'cpu/nn/pool/pooling',
  'cpu/nn/pool/pooling_backward',
  'cpu/pointwise/power',
  'cpu/create/random',
  'cpu/reduce/reduce',
  'cpu/reduce/scan',
  'cpu/reduce/sort',
  'cpu/nn/norm/norm',
  'cpu/nn/norm/norm_backward',
  'cpu/training_hash',
  'cpu/driver/vec',
  'device/backend',
  'device/cpu_memory',
  'device/suite/allocator',
  'device/suite/autograd',
  'device/suite/fallback',
  'device/suite/guards',
  'device/suite/streams',
  'device/suite/transfer',
  'dispatch/dispatch',
  'dispatch/extend',
  'dispatch/schema',
  'faults/files',
  'faults/group',
  'faults/registration',
  'faults/threads',
  'faults/training',
  'io/deep_copy',
  'io/dlpack',
  'io/json',
  'io/print',
  'io/safetensors',
  'io/safetensors_save',
  'ops/pointwise/compare',
  'ops/linalg/einsum',
  'ops/index/gather',
  'ops/shape/join',
  'ops/linalg/matmul',
  'ops/index/nonzero',
  'ops/create/range',
  'ops/shape/rearrange',
  'ops/reduce/reduce',
  'ops/index/scatter',
  'ops/shape/triangle',
  'ops/shape/view',
  'ops/core/write',
  'tensor/dtype_limits',
  'tensor/generator',
  'tensor/iter',
  'tensor/tensor',
  'thread/guard',
  'thread/launch',
  'thread/parallel_for',
  'thread/parallel_reduce',
  'thread/snapshot',
  'thread/task_pool',
]

# These run on a CUDA device; see cuda/meson.build.
cuda_tests = [
  'cuda/attention',
  'cuda/class_loss',
  'cuda/copy',
  'cuda/cublas',
  'cuda/elementwise',
  'cuda/index',
  'cuda/index_add',
  'cuda/join',
  'cuda/layer_norm',
  'cuda/matmul',
  'cuda/optimizer',
  'cuda/positional',
  'cuda/reduce',
  'cuda/softmax',
]

c_test_sources = files(
  'c/cuda/check.c',
  'c/device/suite/fixture.c',
  'c/support/faults.c',
  'c/support/folder.c',
  'c/support/runner.c',
  'c/support/survival.c',
  'c/support/tensors.c',
)
foreach name : c_tests + cuda_tests
  c_test_sources += files('c' / name + '.c')
endforeach
wrapped = []
foreach name : [
  'malloc', 'calloc', 'realloc', 'posix_memalign', 'free', 'mmap64', 'munmap', 'pthread_create',
  'open64', 'fstat64', 'write', 'fsync', 'close', 'rename', 'posix_fallocate64', 'socket', 'bind', 'listen',
]
  wrapped += '-Wl,--wrap=' + name
endforeach
c_test_program = executable(
  'c_tests',
  c_test_sources,
  objects: library_objects,
  include_directories: include_directories('c'),
  dependencies: internal_dep,
  link_whole: sim,  # for faults/first_use.c
  link_args: wrapped,
  export_dynamic: true,  # so that it can load modules
  override_options: ['optimization=1'],
)

c_test_settings = {
  'C10LITE_MODULE_PATH': module_folder,
  # Older leak checkers misread the size of a loaded module's thread-local block, and crash.
  'ASAN_OPTIONS': 'halt_on_error=1:allocator_may_return_null=1:intercept_tls_get_addr=0',
  'TSAN_OPTIONS': 'halt_on_error=1:allocator_may_return_null=1:die_after_fork=0:atexit_sleep_ms=0',
}
foreach name : c_tests
  test(
    name,
    c_test_program,
    args: name + '.c',
    env: c_test_settings,
    depends: modules,
    suite: 'c',
    timeout: 600,
  )
endforeach

subdir('c/schedule')
subdir('cuda')
subdir('fuzz')

if get_option('python')
  test(
    'pytest',
    python,
    args: [files('run_pytest.py'), meson.project_build_root(), '--numprocesses=2', '--dist=worksteal'],
    depends: [python_generated, python_library, c10lite_shared, c10lite_static, example_programs, modules, op_reference],
    workdir: meson.project_source_root(),
    suite: 'python',
    priority: 1,
    timeout: 900,
    verbose: true,
  )
endif
