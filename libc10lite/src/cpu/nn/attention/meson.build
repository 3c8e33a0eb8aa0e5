kernel_sources += files('attention.c', 'attention_backward.c', 'attention_scores.c')
