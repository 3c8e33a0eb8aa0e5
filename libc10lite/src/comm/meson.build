core_sources += files(
  'between_hosts.c',
  'board.c',
  'collectives.c',
  'exchange.c',
  'fold.c',
  'group.c',
  'join.c',
  'message.c',
  'network.c',
  'quantize.c',
  'terms.c',
)
