c_tests += files('reduce.c', 'scan.c', 'search.c', 'selection.c', 'sort.c', 'statistics.c')
