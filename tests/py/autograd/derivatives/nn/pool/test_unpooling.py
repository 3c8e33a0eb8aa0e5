"""The derivatives of max_unpool."""

import c10lite as torch
from c10lite.autograd import forward_ad
from c10lite.nn import functional as F
from gradients import check_derivatives, variable


def test_against_finite_differences():
    indices = torch.tensor([[[[0, 6]], [[15, 9]]]])
    check_derivatives(
        lambda x: F.max_unpool3d(x, indices, 2, output_size=(3, 2, 4)), variable(1, 2, 1, 2)
    )


def test_elements_with_one_index_share_its_gradient_and_the_last_gives_its_tangent():
    x, indices = torch.tensor([[5.0, 5.0]], requires_grad=True), torch.tensor([[1, 1]])
    F.max_unpool1d(x, indices, 2, 1).backward(torch.tensor([[1.0, 2, 3]]))
    assert x.grad.tolist() == [[2, 2]]
    with forward_ad.dual_level():
        y = F.max_unpool1d(forward_ad.make_dual(x, torch.tensor([[7.0, 8]])), indices, 2, 1)
        assert forward_ad.unpack_dual(y).tangent.tolist() == [[0, 8, 0]]
