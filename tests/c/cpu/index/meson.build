c_tests += files('embedding.c', 'embedding_bag.c', 'scatter.c')
