"""The derivatives of scatter, index_add, index_put and one_hot."""

import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable

CONSTANTS = {
    "i": torch.tensor([2, 0, 2]),
    "j": torch.tensor([[1], [-1]]),
    "g": torch.tensor([[1, 1, 0], [0, 1, 1]]),
    "m": torch.tensor([[True, False, True], [True, True, False]]),
    "z": torch.tensor(0),
}


# Most of these write to some place twice.
@expressions(
    """x.index_put((j, i), y); x.index_put((j, i), y, True); x.index_put((g[0],), y[0]);
    x.index_put((j, i), s); x.index_put((z,), y[0]); x.index_put((m,), y.flatten()[:4]);
    x.index_put((m,), s, True); x.index_put((j, m[0]), y[:, :2]); x.index_put((z == 0,), y);
    x.index_put((z == 1,), y); x.index_put((i[:0],), s); x.clone().index_put_((j, i), y);
    x.clone().index_put_((j, i), y, True); x.index_add(1, i, y, alpha=-2);
    x.index_add(0, z, y[:1]); s.index_add(0, z, y[0, 0]); x.clone().index_add_(-1, i.int(), y);
    x.scatter(0, g, y); x.scatter(-1, g, y); x.scatter(1, g[:1, :2], y); x.scatter(0, g[:0], y);
    x.scatter(1, g, y, reduce='add'); x.scatter(1, g, 2.0); x.scatter(1, g, 2.0, reduce='add');
    x.scatter(1, g, 3.0, reduce='multiply'); s.scatter(0, z, y[0, 0]); s.scatter(0, z, y[0]);
    s.scatter(0, z.expand(2), y[0]); x[0].scatter(0, z[None], s); x.clone().scatter_(1, g, y);
    x.clone().scatter_(1, g, 2.0); x.scatter_add(1, g, y); x.scatter_add(0, g[:1, :2], y);
    s.scatter_add(0, z.expand(2), y[0]); x.clone().scatter_add_(0, g, y); i.bincount(x[0], 5);
    i.byte().bincount(x[0])"""
)
def test_against_finite_differences(expression):
    values = {"x": variable(2, 3), "y": variable(2, 3, seed=1), "s": variable(seed=2)}
    check_expression(expression, **values, **CONSTANTS)


def test_only_the_last_value_for_a_place_has_a_gradient():
    values, target = variable(3, 2), torch.zeros(3, 2, 3, dtype=torch.float64)
    target[[0, 1, -3], :, [2, 2, 2]] = values
    target.sum().backward()
    assert values.grad.tolist() == [[0, 0], [1, 1], [1, 1]]


@pytest.mark.parametrize("which", [0, 1])
def test_a_scattered_product_fails_in_backward(which):
    operands = [torch.ones(2, 3), torch.ones(2, 3)]
    operands[which].requires_grad_()
    product = operands[0].scatter(0, CONSTANTS["g"], operands[1], reduce="multiply")
    with pytest.raises(NotImplementedError, match="reduce='multiply'"):
        product.sum().backward()


def test_values_may_change_after_they_were_written():
    x, values = variable(2, 3), variable(2, 3, seed=1).clone()
    i, j, g = (CONSTANTS[name] for name in "ijg")
    total = x.scatter(0, g, values) + x.index_put((j, i), values) + x.index_add(1, i, values)
    values.zero_()
    total.sum().backward()
    assert x.grad.tolist() == [[2, 3, 2], [1, 2, 1]]
