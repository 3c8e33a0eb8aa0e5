c_tests += files('attention.c', 'attention_backward.c')
