"""The derivatives of slices and splits."""

from gradients import check_expression, expressions, variable


@expressions(
    """x[1]; x[:, -1]; x[..., 1::2]; x[:, 3:]; x.narrow(-1, 1, 2); x.unfold(2, 3, 1);
    x.unfold(2, 1, 3); x[:, :1].expand(2, 3, 4).unfold(1, 2, 1); x[0, 0, 0].unfold(0, 1, 1);
    x.split(3, 2); x.split([1, 2], 1)[1]; x.chunk(2, -1); x.unbind(1); x.unbind(-1)[2]"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 4))
