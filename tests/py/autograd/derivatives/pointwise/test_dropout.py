"""The derivatives of dropout."""

import c10lite.nn.functional as F
from fused_gradients import check_fused, each_float_dtype
from gradients import check_expression, expressions, variable


@expressions(
    """F.dropout(x, 0.4); F.dropout(x, 1.0); F.dropout(x, 0.0); F.dropout(x, training=False);
    F.dropout(x.clone(), 0.4, inplace=True); torch.native_dropout(x.T, 0.3, True)[0];
    torch.native_dropout(x, 0.3, False)[0]"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3))


@each_float_dtype
def test_the_dropout_kernel(dtype):
    check_fused(lambda x: F.dropout(x, 0.3), variable(263, 131, dtype=dtype).T, also_expanded=True)
