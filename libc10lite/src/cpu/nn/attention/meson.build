kernel_sources += files('attention.c', 'attention_backward.c', 'attention_scores.c')
kernel_sources += files('few_queries.c', 'attention_fused.c', 'many_queries.c', 'attention_rotary.c')
