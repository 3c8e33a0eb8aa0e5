kernel_sources += files('recurrence.c')
