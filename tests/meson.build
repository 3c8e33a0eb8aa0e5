# The C tests are one program, run once for each file. It links the library's objects, so that it can
# reach internal functions and intercept allocations.
subdir('c')

# glibc renames the calls that take file offsets, and musl does not.
offsets = cc.has_define('__GLIBC__', prefix: '#include <unistd.h>') ? '64' : ''
wrapped = []
foreach name : [
  'malloc', 'calloc', 'realloc', 'posix_memalign', 'free', 'munmap', 'pthread_create',
  'write', 'fsync', 'close', 'rename', 'socket', 'bind', 'listen',
  'mmap' + offsets, 'open' + offsets, 'fstat' + offsets, 'posix_fallocate' + offsets,
]
  wrapped += '-Wl,--wrap=' + name
endforeach
c_test_program = executable(
  'c_tests',
  c_tests,
  gpu_tests,
  c_test_support,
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
  'VIRTUAL_ENV': python.get_variable('base'),  # where the LAPACK wheel is
  # Older leak checkers misread the size of a loaded module's thread-local block, and crash.
  'ASAN_OPTIONS': 'halt_on_error=1:allocator_may_return_null=1:intercept_tls_get_addr=0',
  'TSAN_OPTIONS': 'halt_on_error=1:allocator_may_return_null=1:die_after_fork=0:atexit_sleep_ms=0',
}
# These repeat, thousands of times, what other files do. ThreadSanitizer would take minutes on them.
repetitive = ['faults/first_use.c', 'faults/training.c']
foreach source : c_tests
  path = fs.relative_to(source, meson.current_source_dir() / 'c')
  test(
    path.split('.')[0],
    c_test_program,
    args: path,
    env: c_test_settings,
    depends: modules,
    suite: path in repetitive ? ['c', 'repetitive'] : 'c',
    timeout: 600,
  )
endforeach

subdir('c/schedule')
subdir('c/gpu/host')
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
