derivative_tables += files('cdist.toml', 'einsum.toml', 'matmul.toml')
core_sources += files('cdist.c', 'matmul.c')
