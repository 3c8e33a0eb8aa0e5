"""The derivatives of embedding."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.nn.functional as F
from c10lite.autograd import forward_ad
from gradients import check_derivatives, variable
from support import assert_matches, random_array

IDS = torch.tensor([[2, 0, 2], [3, 2, 0]])


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize(("padding", "scales"), [(None, False), (3, False), (-1, True)])
def test_embedding_gradient_is_rounded_once(dtype, padding, scales):
    ids = np.random.default_rng(0).integers(2, 9, (3, 701))
    grad = torch.from_numpy(random_array((67, 701, 3), "float64")).to(dtype).permute(2, 1, 0)
    weight = variable(9, 67, dtype=dtype)
    F.embedding(torch.tensor(ids), weight, padding, scale_grad_by_freq=scales).backward(grad)

    expected = np.zeros((9, 67))
    np.add.at(expected, ids, grad.double().numpy())
    if scales:
        expected /= np.maximum(np.bincount(ids.ravel()), 1)[:, None]
    if padding is not None:
        expected[padding] = 0
    assert weight.grad.dtype == dtype
    sum_error = 1e-12 if dtype == torch.float64 else 1e-4
    assert_matches(weight.grad.double(), expected, torch.finfo(dtype).eps / 2, sum_error)


@pytest.mark.parametrize("padding", [None, 0, -1])
@pytest.mark.parametrize("scales", [False, True])
def test_embedding_gradient_can_be_differentiated(padding, scales):
    weight = variable(4, 2)

    def gradient(grad):
        rows = F.embedding(IDS, weight, padding, scale_grad_by_freq=scales)
        return torch.autograd.grad(rows, weight, grad, create_graph=True)[0]

    check_derivatives(gradient, variable(2, 3, 2))


def test_embedding_options_leave_the_tangent_alone():
    weight, direction = variable(4, 2), variable(4, 2, seed=1).detach()
    with forward_ad.dual_level():
        dual = forward_ad.make_dual(weight, direction.clone())
        rows = F.embedding(IDS, dual, 0, 0.5, scale_grad_by_freq=True, sparse=True)
        assert torch.equal(forward_ad.unpack_dual(rows).tangent, direction[IDS])


def test_sparse_embedding_fails_in_backward():
    rows = F.embedding(IDS, variable(4, 2), sparse=True)
    with pytest.raises(NotImplementedError, match="sparse=True"):
        rows.sum().backward()


def test_max_norm_changes_the_weight_outside_autograd():
    weight = torch.full((4, 4), 2.0, requires_grad=True)
    earlier = weight * weight
    rows = F.embedding(IDS, weight, max_norm=1.0)
    rows.sum().backward()
    assert rows.grad_fn.name() == "EmbeddingBackward0"
    assert weight.is_leaf
    assert weight[:, 0].tolist() == pytest.approx([0.5, 2, 0.5, 0.5])
    assert weight.grad[:, 0].tolist() == [2, 0, 3, 1]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        earlier.sum().backward()
