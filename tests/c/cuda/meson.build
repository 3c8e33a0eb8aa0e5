c_test_support += files('check.c')
gpu_tests += files(
  'attention.c',
  'class_loss.c',
  'copy.c',
  'cublas.c',
  'elementwise.c',
  'index.c',
  'index_add.c',
  'join.c',
  'layer_norm.c',
  'matmul.c',
  'optimizer.c',
  'positional.c',
  'reduce.c',
  'softmax.c',
)
