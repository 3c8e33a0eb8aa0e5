"""Giving a tensor another layout in place."""

import pytest

import c10lite as torch


def test_resize_keeps_the_memory_that_has_room():
    whole = torch.arange(8)
    part = whole[2:].view(2, 3).t()
    assert part.resize_(3, 2).stride() == (1, 3)
    assert part.resize_(2, 2) is part
    assert part.tolist() == [[2, 3], [4, 5]]
    assert part.resize_as_(torch.empty(6)).tolist() == [2, 3, 4, 5, 6, 7]
    assert part.data_ptr() == whole[2].data_ptr()
    assert part.resize_(1, 3, 2, 1, memory_format=torch.channels_last).stride() == (6, 1, 3, 3)


def test_resize_grows_memory_that_is_not_shared():
    x = torch.arange(4).resize_(1)
    assert x.resize_(3, 3).flatten()[:4].tolist() == [0, 1, 2, 3]
    row = x[0]
    with pytest.raises(RuntimeError, match=r"resize_: .*cannot grow to \[10\]"):
        x.resize_(10)
    assert (x.shape, row.tolist()) == ((3, 3), [0, 1, 2])


def test_what_requires_grad_is_not_resized():
    with torch.no_grad(), pytest.raises(RuntimeError, match="requires grad"):
        torch.ones(2, requires_grad=True).resize_(1)


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
def test_the_history_goes_on_in_any_mode(mode):
    x = torch.zeros(2, 3, requires_grad=True)
    y = x.exp()
    row = y[0]
    y.retain_grad()
    with mode():
        y.t_().unsqueeze_(0)
    weights = torch.arange(6.0).view(1, 3, 2)
    ((y * weights).sum() + row.sum()).backward()
    assert x.grad.tolist() == [[1, 3, 5], [1, 3, 5]]
    assert y.grad.tolist() == weights.tolist()


def test_a_leaf_gets_gradients_of_its_new_shape():
    x = torch.ones(2, 3, requires_grad=True)
    assert x[0].unsqueeze_(1).shape == (3, 1)
    with torch.no_grad():
        x.t_()
    x[0].sum().backward()
    assert x.grad.tolist() == [[1, 1], [0, 0], [0, 0]]
