kernel_sources += files('step.c')
