kernel_sources += files('attention.c', 'attention_backward.c', 'attention_scores.c')
kernel_sources += files('few_queries.c', 'fused_attention.c', 'many_queries.c', 'rotary.c')
