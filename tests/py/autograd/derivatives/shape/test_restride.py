"""Derivatives through the in-place views, and through writes that follow them."""

from gradients import check_derivatives, variable


def test_a_base_that_changes_its_layout_under_a_view():
    def function(x):
        whole = x * 2
        row = whole[1]
        whole.t_().unsqueeze_(1)
        row.mul_(x[0])
        whole[0].sin_()
        return whole, row

    check_derivatives(function, variable(2, 3))


def test_a_view_that_changes_its_layout_still_writes_to_its_base():
    def function(x):
        whole = x * 2
        part = whole[:, 1:].unsqueeze_(0).swapaxes_(1, 2).squeeze_(0)
        part[0].mul_(x[:, 0])
        return whole, part.as_strided_((2, 2), (3, 0), 1)

    check_derivatives(function, variable(2, 3))
