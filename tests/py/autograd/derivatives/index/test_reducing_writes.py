"""The derivatives of scatter_reduce, masked_scatter, embedding_bag and the indexed copies."""

import pytest

import c10lite as torch
from gradients import check_derivatives, check_expression, expressions, variable

PLACES = torch.tensor([2, 0, 2, 2, 0])


@pytest.mark.parametrize("reduce", ["sum", "prod", "mean", "amax", "amin"])
@pytest.mark.parametrize("include_self", [True, False])
def test_scatter_reduce(reduce, include_self):
    def function(x, values):
        return x.scatter_reduce(0, PLACES, values, reduce, include_self=include_self)

    check_derivatives(function, variable(3), variable(6, seed=1))


@pytest.mark.parametrize("factors", [[0, 2, 3, 4, 5], [0, 2, 0, 4, 0], [0, 0, 0, 0, 0]])
def test_a_product_with_zeros(factors):
    values = torch.tensor(factors, dtype=torch.float64, requires_grad=True)
    check_derivatives(lambda x, v: x.scatter_reduce(0, PLACES, v, "prod"), variable(3), values)


def test_equal_extremes_share_the_gradient():
    for include_self, shares in [(True, [1 / 4, 1 / 3]), (False, [1 / 3, 1 / 2])]:
        values = torch.ones(5, requires_grad=True)
        torch.ones(3).scatter_reduce(
            0, PLACES, values, "amax", include_self=include_self
        ).sum().backward()
        assert values.grad[:2].tolist() == pytest.approx(shares)


@expressions(
    """x.masked_scatter(x[0] > 0, y); x[0].masked_scatter(x > 0, y.t()); x.index_copy(0, i[:3], y);
    x.index_fill(0, i, y[0, 0]); x.clone().t().put_(i, y.flatten()[:5]); x.take(i);
    F.embedding_bag(i, x, i[[1, 0, 0]], mode='max');
    F.embedding_bag(i, x, i[[1, 0]], padding_idx=0);
    F.embedding_bag(i, x, i[[1, 0, 0]], mode='sum', per_sample_weights=y.flatten()[:5]);
    F.embedding_bag(i, x, i[[1, 0]], mode='sum', per_sample_weights=y.flatten()[:5],
    include_last_offset=True)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(3, 2), y=variable(3, 2, seed=1), i=PLACES)


def test_the_gradient_of_a_bag_by_frequency():
    table = torch.zeros(3, 1, requires_grad=True)
    bags = torch.nn.functional.embedding_bag(
        PLACES, table, torch.tensor([0, 1]), None, 2, True, "sum"
    )
    bags.backward(torch.tensor([[6.0], [3.0]]))
    assert table.grad.flatten().tolist() == pytest.approx([3, 0, 4])
