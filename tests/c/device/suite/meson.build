c_test_support += files('fixture.c')
c_tests += files(
  'allocator.c',
  'autograd.c',
  'fallback.c',
  'guards.c',
  'peers.c',
  'streams.c',
  'transfer.c',
)
