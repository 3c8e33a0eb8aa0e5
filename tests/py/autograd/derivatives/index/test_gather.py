"""The derivatives of the ops that read by an index or a mask."""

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


@expressions(
    """x[:, i]; x[j, i]; x[j.int()]; x[m]; x.T[m.T]; x[:, m[0]]; x[None, 1, i]; x[True]; x[False];
    x[:, i[:0]]; x.view(2, 1, 3)[j, :, i]; x.index_select(-1, i); x.index_select(0, z);
    x.index_select(1, i[:0]); s.index_select(0, z); s.index_select(-1, z[None]); x.gather(0, g);
    x.gather(-1, g[:1, :2].int()); x.gather(0, g[:0]); s.gather(0, z); s.gather(0, z.expand(3));
    x[0].gather(0, z); x.masked_select(m); x[0].masked_select(m); x.masked_select(m[0]);
    s.masked_select(m); F.embedding(g, x); F.embedding(i.int(), x.T); F.embedding(z, x);
    F.embedding(i[:0], x); c[:, i]; c[m]; c.index_select(1, i); c.gather(0, g); F.embedding(g, c)"""
)
def test_against_finite_differences(expression):
    complex_values = variable(2, 3, dtype=torch.complex128)
    check_expression(expression, x=variable(2, 3), s=variable(), c=complex_values, **CONSTANTS)


def test_coordinates_have_no_history_and_out_is_refused():
    x = variable(2, 3)
    assert not x.nonzero().requires_grad
    with pytest.raises(RuntimeError, match="out="):
        torch.masked_select(x, CONSTANTS["m"], out=torch.empty(0, dtype=torch.float64))


def test_backward_notices_a_changed_index():
    index = torch.tensor([0, 1])
    picked = variable(3)[index]
    index += 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        picked.sum().backward()
