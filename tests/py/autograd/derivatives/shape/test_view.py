import pytest

import c10lite as torch
from gradients import check_expression, expressions, variable


@expressions(
    """x.view(6, 4); x.reshape(-1); x.mT.reshape(-1); x.flatten(1); x.unflatten(2, (2, 2));
    x.view_as(x.flatten()); x[:1].squeeze(); x[:1].squeeze((0, 1)); x.unsqueeze(-1); x[0].t(); x.T;
    x.transpose(0, -1); x.permute(2, -3, 1); x.movedim((0, 1), (-1, 0));
    x[:, :1].expand(2, 2, 3, 4);
    x[0].expand_as(x); x[0].broadcast_to(x.shape); x.as_strided((3, 3), (2, 1), 5);
    x[:, :1].expand(2, 3, 4).as_strided((2, 2), (1, 12)); x.diagonal(1, 1, 2); x[1]; x[:, -1];
    x[..., 1::2]; x[:, 3:]; x.narrow(-1, 1, 2); x.unfold(2, 3, 1); x.unfold(2, 1, 3);
    x[:, :1].expand(2, 3, 4).unfold(1, 2, 1); x[0, 0, 0].unfold(0, 1, 1); x.split(3, 2);
    x.split([1, 2], 1)[1]; x.chunk(2, -1); x.unbind(1); x.unbind(-1)[2];
    torch.cat([x, y, x], 1); torch.cat([x, torch.zeros(0), y], -1); torch.stack([x, y], -1);
    torch.stack([x, torch.ones_like(y)], 1); torch.meshgrid(x[0, 0], y[0, :, 0], indexing='xy');
    x.clone(); x.mT.contiguous(); x.to(copy=True); x.type_as(y) * y;
    x[None].contiguous(memory_format=torch.channels_last); x.clone().copy_(y[0]);
    x.clone().fill_(y[0, 0, 0]); x.clone().zero_() + y; x.clone().transpose_(0, 1).unsqueeze_(0)"""
)
def test_against_finite_differences(expression):
    check_expression(expression, x=variable(2, 3, 4), y=variable(2, 3, 4, seed=1))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16, torch.complex64])
def test_a_gradient_has_the_dtype_of_its_tensor(dtype):
    x = variable(3)
    x.to(dtype).backward(torch.tensor([1, 2, 3], dtype=dtype))
    assert x.grad.dtype == torch.float64
    assert x.grad.tolist() == [1, 2, 3]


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
