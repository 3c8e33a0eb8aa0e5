kernel_sources += files('attention.c', 'attention_backward.c', 'attention_scores.c')
kernel_sources += files('fused_attention.c', 'rotary.c')
