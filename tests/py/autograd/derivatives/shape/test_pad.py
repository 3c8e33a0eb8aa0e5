"""The derivatives of borders that are made of a tensor's own elements."""

import pytest

import c10lite as torch
from c10lite.nn.functional import pad
from gradients import check_derivatives, variable


@pytest.mark.parametrize("mode", ["reflect", "replicate", "circular"])
def test_against_finite_differences(mode):
    check_derivatives(lambda x: pad(x, (2, -1), mode), variable(1, 3, dtype=torch.complex128))
    check_derivatives(lambda x: pad(x, (1, 0, 0, 1, 1, 1), mode), variable(1, 2, 2, 2))
    check_derivatives(lambda x: pad(x.movedim(-1, 1), (2, 1, -1, 1), mode), variable(1, 2, 3, 2))


def test_the_corner_of_a_wide_border_is_accurate():
    x = torch.zeros(1, 1, 1, requires_grad=True)
    pad(x, (499, 0, 0, 499), "replicate").backward(torch.full((1, 500, 500), 0.1))
    assert x.grad.item() == pytest.approx(25_000, rel=1e-6)
