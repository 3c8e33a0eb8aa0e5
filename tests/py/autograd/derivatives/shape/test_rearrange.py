"""The derivatives of repeat, flip, roll and pad."""

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x.repeat(2, 1); x.T.repeat(2, 1, 3); x.repeat(1, 1); x[:1].repeat(3, 2); s.repeat(());
    s.repeat(2, 1); x.repeat_interleave(2); x.T.repeat_interleave(3, 0); x.repeat_interleave(2, -1);
    x.repeat_interleave(2, -2); s.repeat_interleave(3); x.repeat_interleave(n, 1);
    x.repeat_interleave(n[:1]); x.flip(0); x.flip(-1, 0); s.flip(0); x.roll(1); x.T.roll(-8);
    x.roll((1, 4, 1), (0, -1, 1)); x.roll(-2**63, 1); s.roll(1); F.pad(x, (1, 2), value=3.0);
    F.pad(x, (-1, 2, 1, -1)); F.pad(x, (-3, 1)); F.pad(s, ())"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3), s=variable(), n=torch.tensor([2, 0, 1]))


@expressions(
    """x.repeat(0, 2); x.repeat_interleave(0); x.repeat_interleave(0, 1); x[:0].roll(1, 0);
    x[:0].roll(1); x[:0].repeat_interleave(2, 0); torch.nn.functional.pad(x, (-2, -1))"""
)
def test_an_empty_result_gives_zeros(expression):
    x = variable(2, 3)
    eval(expression).sum().backward()
    assert x.grad.tolist() == [[0] * 3] * 2


def test_repeat_with_the_most_dimensions():
    x = variable(2, *[1] * 63)
    x.repeat(3, *[1] * 62, 2).sum().backward()
    assert x.grad.flatten().tolist() == [6, 6]
