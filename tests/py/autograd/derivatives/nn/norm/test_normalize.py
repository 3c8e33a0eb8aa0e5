"""The derivatives of normalize and cosine_similarity."""

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """F.normalize(x); F.normalize(x, 1.0, -1); F.normalize(y, 3.0, 0, eps=10.0);
    F.cosine_similarity(x, y, -1); F.cosine_similarity(y, y[:1], 0)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 2, 3), y=variable(2, 3, seed=1))


def test_a_zero_vector_is_divided_by_eps():
    x = torch.zeros(1, 2, requires_grad=True)
    torch.nn.functional.normalize(x, eps=0.5).sum().backward()
    assert x.grad.tolist() == [[2, 2]]
