"""The derivatives of views."""

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x[:1].squeeze(); x[:1].squeeze((0, 1)); x.unsqueeze(-1); x[0].t(); x.T; x.transpose(0, -1);
    x.permute(2, -3, 1); x.movedim((0, 1), (-1, 0)); x[:, :1].expand(2, 2, 3, 4); x[0].expand_as(x);
    x[0].broadcast_to(x.shape); x.as_strided((3, 3), (2, 1), 5);
    x[:, :1].expand(2, 3, 4).as_strided((2, 2), (1, 12)); x.diagonal(1, 1, 2);
    torch.meshgrid(x[0, 0], y[0, :, 0], indexing='xy'); x.clone().transpose_(0, 1).unsqueeze_(0)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 4), y=variable(2, 3, 4, seed=1))


def test_complex_elements_that_a_view_repeats():
    check_expression("torch.cartesian_prod(z, z[1:])", z=variable(3, dtype=torch.complex128))


def test_what_does_not_depend_on_the_values_has_no_history():
    x = variable(2)
    made = [
        x.detach(),
        x.data,
        x.long(),
        x.view(torch.int64),
        x > 0,
        x.new_ones(2),
        torch.tensor(x),
    ]
    assert [y.requires_grad for y in [*made, torch.zeros_like(x)]] == [False] * 8
