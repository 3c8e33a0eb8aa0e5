c_tests += files('recurrence.c')
