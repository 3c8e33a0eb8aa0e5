# It runs where it is built, and its own loops take most of its time.
executable(
  'ulp',
  'ulp.c',
  'ulp_oracle.c',
  c_args: cc.get_supported_arguments('-march=native', '-fno-trapping-math'),
  dependencies: [c10lite_dep, cc.find_library('m')],
  build_by_default: false,
)
