"""The derivatives of random numbers."""

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x * torch.rand_like(x); x * torch.randn_like(x); x * x.clone().uniform_();
    x * x.clone().normal_(); x * x.clone().random_(5); x * x.sigmoid().bernoulli();
    x * x.bernoulli(0.7); x * x.clone().bernoulli_(x.sigmoid())"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3))


@pytest.mark.parametrize(
    "draw", [lambda x: torch.normal(x, x), lambda x: torch.normal(0.0, x), torch.bernoulli]
)
def test_a_draw_passes_zeros_to_its_distribution(draw):
    x = torch.full((3,), 0.5, requires_grad=True)
    draw(x).sum().backward()
    assert x.grad.tolist() == [0, 0, 0]


def test_what_has_no_history():
    x = torch.ones(3, requires_grad=True)
    made = [torch.rand_like(x), torch.randint_like(x, 5), x.multinomial(2)]
    assert not any(y.requires_grad for y in [*made, torch.native_dropout(x, 0.5, True)[1]])


def test_a_leaf_is_filled_only_without_grad():
    x = torch.zeros(3, requires_grad=True)
    with pytest.raises(RuntimeError, match="leaf"):
        x.uniform_(1, 2)
    assert x.tolist() == [0, 0, 0]
    with torch.no_grad():
        assert x.uniform_(1, 2).min() >= 1
