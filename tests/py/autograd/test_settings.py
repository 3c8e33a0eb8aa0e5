"""Anomaly detection, view replay and the policy on the layout of gradients."""

import threading

import pytest

import c10lite as torch
from c10lite import autograd
from c10lite._binding.native import lib


def loss_with_nan_gradient():
    x = torch.zeros(1, requires_grad=True)
    return x, (x.sqrt() * 0).sum()


def test_a_nan_is_traced_to_the_call_that_made_its_node():
    with autograd.detect_anomaly():
        _, loss = loss_with_nan_gradient()
        with (
            pytest.warns(UserWarning, match=r"(?s)SqrtBackward0.*in loss_with_nan.*x\.sqrt\(\)"),
            pytest.raises(RuntimeError, match="SqrtBackward0: returned nan values"),
        ):
            loss.backward()


def test_without_the_check_a_nan_passes_and_other_errors_are_traced():
    with autograd.set_detect_anomaly(True, check_nan=False):
        x, loss = loss_with_nan_gradient()
        loss.backward()
        y = x.exp().add_(1)
    assert x.grad.isnan().all()
    assert (torch.is_anomaly_enabled(), torch.is_anomaly_check_nan_enabled()) == (False, True)
    with pytest.warns(UserWarning, match="ExpBackward0"), pytest.raises(RuntimeError):
        y.backward()


@pytest.mark.parametrize(
    ("setter", "getter"),
    [
        (autograd.set_detect_anomaly, torch.is_anomaly_enabled),
        (autograd._force_original_view_tracking, autograd.is_view_replay_enabled),
        (autograd.enforce_grad_layout_policy, lib.c10l_is_grad_layout_policy_enabled),
    ],
)
def test_a_flag_is_set_by_a_call_or_a_block_and_travels_in_a_snapshot(setter, getter):
    usual, seen = getter(), []
    with setter(not usual):
        for read in (getter, torch.propagate_state(getter)):
            thread = threading.Thread(target=lambda read=read: seen.append(read()))
            thread.start()
            thread.join()
    seen.append(getter())
    setter(not usual)
    seen.append(getter())
    setter(usual)
    assert seen == [usual, not usual, usual, not usual]


def names_of_chain(node, count):
    return [node.name(), *names_of_chain(node.next_functions[0][0], count - 1)] if count else []


@pytest.mark.parametrize("replays", [False, True])
def test_an_outdated_view_is_replayed_or_made_from_its_strides(replays):
    x = torch.arange(6.0, requires_grad=True)
    base = x.clone()
    with autograd._force_original_view_tracking(replays):
        view = base.view(2, 3).unbind()[1]
    fresh = names_of_chain(view.grad_fn, 2)
    for _ in range(2):
        base.mul_(x)
        expected = fresh if replays else ["AsStridedBackward0"]
        assert names_of_chain(view.grad_fn, len(expected) + 1) == [*expected, "MulBackward0"]
    assert autograd.grad(view.sum(), x)[0].tolist() == [0, 0, 0, 27, 48, 75]


def test_replay_serves_a_view_of_another_dtype():
    x = torch.tensor([1 + 2j], requires_grad=True)
    base = x.clone()
    with autograd._force_original_view_tracking(True):
        parts = torch.view_as_real(base)
    base.mul_(3)
    assert autograd.grad(parts[0, 1], x)[0].item() == 3j


def test_a_view_whose_layout_has_changed_is_not_replayed():
    x = torch.ones(2, 2, requires_grad=True)
    base = x.clone()
    with autograd._force_original_view_tracking(True):
        row = base[0]
    base.t_().mul_(2)
    assert autograd.grad(row.sum(), x)[0].tolist() == [[2, 2], [0, 0]]


@pytest.mark.parametrize(("enforced", "strides"), [(True, (1, 2)), (False, (3, 1))])
def test_a_gradient_gets_its_tensors_strides_or_keeps_its_own(enforced, strides):
    x = torch.ones(3, 2).t().requires_grad_()
    with autograd.enforce_grad_layout_policy(enforced):
        (x * 2).backward(torch.ones(2, 3))
    assert (x.grad.stride(), x.grad.tolist()) == (strides, [[2] * 3] * 2)
