kernel_sources += files('block.c', 'cast.c', 'elementwise.c', 'map.c', 'reduce.c', 'update.c')
core_sources += files('choose_isa.c')
