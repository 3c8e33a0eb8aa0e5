"""Views, in-place ops, and the rules for leaves and inference tensors."""

import copy
import pickle

import pytest

import c10lite as torch
from gradients import check_derivatives, variable


def write_to_a_row(x, y):
    z = x.clone()
    z[1] *= y[0]
    return z


def write_through_a_view_of_a_view(x, y):
    z = x.sin()
    other = z.t()
    z[:, 1:].t()[0].mul_(y[:, 0]).exp_()
    return z, other


def fill_a_plain_buffer(x, y):
    z = torch.zeros(3, 3, dtype=x.dtype)
    early = z.diagonal()
    z[0], z[1:, 0] = x[0], y[:, 1]
    return z * z, early


def write_to_the_base_of_a_view(x, y):
    z = x.clone()
    view = z.view(-1)[::2]
    z.mul_(y)
    return view


def read_what_is_written(x, y):
    z = x * y
    z.mul_(z)
    z[0] += z[1]
    return z


def write_to_one_of_several_views(x, y):
    z = x.clone()
    first, second = z.unbind()
    first.copy_(y[1] * 2)
    return z, second


def overwrite_with_a_comparison(x, y):
    return x.clone().gt_(y) * y


@pytest.mark.parametrize(
    "function",
    [
        write_to_a_row,
        write_through_a_view_of_a_view,
        fill_a_plain_buffer,
        write_to_the_base_of_a_view,
        read_what_is_written,
        write_to_one_of_several_views,
        overwrite_with_a_comparison,
    ],
)
def test_writes_give_the_right_derivatives(function):
    check_derivatives(function, variable(2, 3), variable(2, 3, seed=1))


@pytest.mark.parametrize("change", [lambda y: y.add_(1), lambda y: y.detach()[0].zero_()])
def test_a_saved_tensor_that_was_changed_names_its_op(change):
    y = variable(3).exp()
    loss = y.sum()
    change(y)
    with pytest.raises(RuntimeError, match=r"ExpBackward0: .* modified by an inplace operation"):
        loss.backward()


def test_a_write_to_data_goes_unnoticed():
    x = torch.ones(2, requires_grad=True)
    y = x * x
    x.data.add_(1)
    y.sum().backward()
    assert (x._version, x.grad.tolist()) == (0, [4, 4])


@pytest.mark.parametrize(
    "write",
    [
        lambda x: x.add_(1),
        lambda x: x[0].zero_(),
        lambda x: x.__setitem__(slice(None), 5),
        lambda x: x.view(-1).copy_(torch.ones(2)),
        lambda x: x.unsqueeze_(0),
        lambda x: x.normal_(),
    ],
)
def test_a_leaf_is_written_to_only_with_grad_mode_off(write):
    x = torch.full((2,), 3.0, requires_grad=True)
    with pytest.raises(RuntimeError, match="leaf that requires grad"):
        write(x)
    assert (x.tolist(), x._version) == ([3, 3], 0)
    with torch.no_grad():
        write(x)
    assert x.tolist() != [3, 3]
    assert (x.is_leaf, x.requires_grad) == (True, True)


def test_a_view_from_no_grad_cannot_take_a_history():
    base = torch.zeros(3)
    with torch.no_grad():
        view = base[1:]
    with pytest.raises(RuntimeError, match="with grad mode off"):
        view.add_(torch.ones(2, requires_grad=True))
    assert base.tolist() == [0, 0, 0]


def test_a_result_from_no_grad_can_though_it_views_a_temporary():
    x = torch.ones(3, requires_grad=True)
    with torch.no_grad():
        y = torch.ones(3, 2).t().reshape(-1)
    y[:3] += x
    y.sum().backward()
    assert x.grad.tolist() == [1, 1, 1]


def test_a_write_that_fails_changes_no_history():
    x = variable(3)
    y = x * 2
    with pytest.raises(RuntimeError, match="shape"):
        y.mul_(variable(2, 3))
    y.sum().backward()
    assert x.grad.tolist() == [2, 2, 2]


def test_inference_tensors_stay_out_of_graphs():
    with torch.inference_mode():
        frozen = torch.ones(2)
    x = torch.ones(2, requires_grad=True)
    with pytest.raises(RuntimeError, match="cannot be saved for backward"):
        x * frozen
    y = x.clone()
    with pytest.raises(RuntimeError, match="cannot be saved for backward"):
        y.div_(frozen)
    with pytest.raises(RuntimeError, match="inference tensor cannot be updated"):
        frozen.add_(x)
    with pytest.raises(RuntimeError, match="cannot be made to require grad"):
        frozen.requires_grad_()
    assert (frozen.tolist(), frozen.requires_grad, y._version) == ([1, 1], False, 0)
    (x + frozen + x * frozen.clone()).sum().backward()
    assert x.grad.tolist() == [2, 2]


def test_a_write_in_inference_mode_is_caught_in_backward():
    x = torch.ones(2, requires_grad=True)
    y = x.sin().sum()
    with torch.inference_mode():
        x.add_(1)
    with pytest.raises(RuntimeError, match="SinBackward0"):
        y.backward()


def test_detach_in_place():
    y = variable(2) * 2
    assert (y.detach_() is y, y.requires_grad, y.is_leaf) == (True, False, True)


def test_copies_keep_requires_grad():
    x = variable(2)
    x.sum().backward()
    for duplicate in (copy.copy(x), copy.deepcopy(x), pickle.loads(pickle.dumps(x))):
        assert (duplicate.requires_grad, duplicate.is_leaf) == (True, True)
        assert duplicate.tolist() == x.tolist()
    assert copy.deepcopy(x).grad.tolist() == [1, 1]
    with pytest.raises(RuntimeError, match="only a leaf"):
        copy.deepcopy(x * 2)


def test_a_view_follows_its_base_after_that_was_detached_in_place():
    x, y = variable(2), variable(2, seed=1)
    state = torch.zeros(2, 2, dtype=torch.float64)
    row = state[0]
    state[0] = x
    assert row.grad_fn is not None
    state.detach_()
    assert torch.autograd.grad(row.sum(), x)[0].tolist() == [1, 1]
    state[0] = 3 * y
    row.sum().backward()
    assert (x.grad, y.grad.tolist()) == (None, [3, 3])


def test_a_view_does_not_get_an_overwritten_history_back_when_its_base_is_detached():
    x = variable(2, 2)
    state = x.clone()
    row, other = state[0], state[1]
    state.mul_(2)
    state.detach_()
    assert (row.requires_grad, row.is_leaf) == (False, True)
    row.requires_grad_().sum().backward()
    assert (x.grad, row.grad.tolist()) == (None, [1, 1])
    other.data = torch.zeros(2, dtype=torch.float64)
    assert not other.requires_grad


def test_a_step_through_data_leaves_later_writes_noticed():
    x = variable(2)
    alias = x.detach()
    x.data -= 1
    y = (x * x).sum()
    alias.add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.backward()


def test_a_view_from_no_grad_stays_detached_when_its_base_gets_a_history():
    base = torch.zeros(3)
    with torch.no_grad():
        view = base[1:]
    base += torch.ones(3, requires_grad=True)
    assert (base.requires_grad, view.requires_grad, view.tolist()) == (True, False, [1, 1])
