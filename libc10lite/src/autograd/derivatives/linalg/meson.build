derivative_tables += files('cdist.toml', 'einsum.toml', 'matmul.toml')
core_sources += files('matmul.c')
derivative_tables += files('products.toml')
derivative_tables += files('lapack.toml', 'least_squares.toml', 'lu.toml', 'solve.toml')
