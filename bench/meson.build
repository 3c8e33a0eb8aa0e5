# It runs where it is built, and its own loops take most of its time.
executable(
  'ulp',
  'ulp.c',
  'ulp_oracle.c',
  c_args: cc.get_supported_arguments('-march=native', '-fno-trapping-math'),
  dependencies: [c10lite_dep, cc.find_library('m')],
  build_by_default: false,
)

executable(
  'limits',
  'limits.c',
  c_args: cc.get_supported_arguments('-march=native', '-mprefer-vector-width=512', '-ffp-contract=fast'),
  dependencies: dependency('threads'),
  build_by_default: false,
)
foreach name : ['small_add', 'first_result', 'node_overhead']
  executable(name, name + '.c', dependencies: c10lite_dep, build_by_default: false)
endforeach

# On Debian, these two need libpthreadpool-dev and libopenmpi-dev.
pools = [dependency('openmp', language: 'c', required: false), cc.find_library('pthreadpool', required: false)]
if pools[0].found() and pools[1].found()
  executable('fork_join', 'fork_join.c', dependencies: [c10lite_dep, pools], build_by_default: false)
endif
if 'mpi' in module_recipes
  executable('all_reduce', 'all_reduce.c', dependencies: [c10lite_dep, mpi], build_by_default: false)
endif
