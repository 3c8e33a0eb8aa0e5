c_test_support += files('faults.c', 'folder.c', 'runner.c', 'survival.c', 'tensors.c', 'zip_writer.c')
