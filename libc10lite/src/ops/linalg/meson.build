op_tables += files('cdist.toml', 'einsum.toml', 'matmul.toml')
core_sources += files('cdist.c', 'einsum.c', 'einsum_equation.c', 'matmul.c')
op_tables += files('products.toml')
core_sources += files('products.c')
op_tables += files('bilinear.toml')

# What LAPACK does.
op_tables += files(
  'cholesky.toml',
  'decomposition.toml',
  'lapack.toml',
  'least_squares.toml',
  'lu.toml',
  'matrix_norm.toml',
  'solve.toml',
)
core_sources += files('lapack.c')
