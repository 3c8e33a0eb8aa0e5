op_tables += files('cdist.toml', 'einsum.toml', 'matmul.toml')
core_sources += files('cdist.c', 'einsum.c', 'einsum_equation.c', 'matmul.c')
op_tables += files('products.toml')
core_sources += files('products.c')
