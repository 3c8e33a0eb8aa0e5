# first_use.c comes first in the program, before any case has used a device.
c_tests += files('first_use.c', 'files.c', 'group.c', 'registration.c', 'threads.c', 'training.c')
