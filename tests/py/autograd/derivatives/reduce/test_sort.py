"""The derivatives of sort, argsort and topk."""

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x.sort().values; x.sort(0, True).values; x.T.sort(dim=-1, stable=True).values;
    x[0, 0].sort().values; x.topk(2).values; x.topk(1, 0, largest=False).values; x.topk(0).values;
    x[0, 0].topk(1).values"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(3, 4))


def test_the_gradient_of_a_tie_goes_where_the_index_points():
    x = torch.tensor([1.0, 5.0, 5.0, 5.0], requires_grad=True)
    values, indices = x.topk(2)
    values.backward(torch.tensor([10.0, 20.0]))
    assert (indices.tolist(), x.grad.tolist()) == ([1, 2], [0, 10, 20, 0])
    assert (indices.requires_grad, x.argsort().requires_grad) == (False, False)
