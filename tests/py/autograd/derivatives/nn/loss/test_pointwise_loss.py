"""The derivatives of the losses of each element."""

import c10lite.nn.functional as F
from fused_gradients import check_fused, each_float_dtype
from gradients import check_expression, expressions, variable


@expressions(
    """F.mse_loss(x, y); F.mse_loss(x, y, reduction='none'); F.mse_loss(x, y, weight=x.exp());
    F.l1_loss(x, y); F.l1_loss(x, y, reduction='sum', weight=y.exp());
    F.binary_cross_entropy_with_logits(x, y);
    F.binary_cross_entropy_with_logits(x, y, w[:2], reduction='none', pos_weight=w[1:])"""
)
def test_against_finite_differences(expression):
    check_expression(
        expression, x=variable(2, 3, 2), y=variable(2, 3, 2, seed=1), w=variable(3, seed=2)
    )


@each_float_dtype
def test_fused_squared_error(dtype):
    x, y = variable(301, 131, dtype=dtype), variable(131, 301, seed=1, dtype=dtype).T
    check_fused(lambda x, y: F.mse_loss(x, y, reduction="sum"), x, y)
