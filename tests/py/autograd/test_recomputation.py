"""Activation checkpointing, in both forms."""

from contextlib import nullcontext
from functools import partial

import pytest

import c10lite as torch
from c10lite.utils.checkpoint import (
    CheckpointError,
    GraphExecGroup,
    checkpoint,
    checkpoint_sequential,
    set_checkpoint_early_stop,
)

recomputed = partial(checkpoint, use_reentrant=False)
both_forms = pytest.mark.parametrize("reentrant", [False, True])


def leaf(*size):
    return torch.full(size or (2,), 0.5, requires_grad=True)


@both_forms
@pytest.mark.parametrize("mixed", [False, True])
def test_the_gradients_are_the_same_under_dropout_and_autocast(reentrant, mixed):
    layers = [torch.nn.Linear(8, 8), torch.nn.Dropout(), torch.nn.Tanh()] * 3
    model = torch.nn.Sequential(*layers)

    def gradients(run):
        torch.manual_seed(0)
        x = torch.randn(4, 8, requires_grad=True)
        model.zero_grad()
        with torch.autocast("cpu", enabled=mixed):
            loss = run(x).sum()
        loss.backward()
        return x.grad, model[0].weight.grad, torch.rand(1)

    in_segments = partial(checkpoint_sequential, model, 3, use_reentrant=reentrant)
    torch.testing.assert_close(gradients(in_segments), gradients(model))


@both_forms
def test_the_steps_are_not_kept(reentrant):
    x = torch.ones(1024, device="sim", requires_grad=True)
    before = torch.sim.memory_allocated()
    loss = checkpoint(lambda x, n: (x * n).sin().sin().sum(), x, 2, use_reentrant=reentrant)
    assert torch.sim.memory_allocated() - before < x.nbytes
    loss.backward()
    torch.testing.assert_close(x.grad, torch.autograd.grad((x * 2).sin().sin().sum(), x)[0])


@both_forms
def test_checkpoints_nest(reentrant):
    run, x = partial(checkpoint, use_reentrant=reentrant), leaf()
    run(lambda x: run(torch.sin, run(torch.exp, x.cos())).tanh(), x).sum().backward()
    assert torch.equal(x.grad, torch.autograd.grad(x.cos().exp().sin().tanh().sum(), x)[0])


def test_the_plain_form_works_with_all_of_autograd():
    def penalized(x, *, by):
        y = (x * by).sin().sum()
        return y + torch.autograd.grad(y, x, create_graph=True)[0].square().sum()

    x = leaf().double()
    assert torch.autograd.gradcheck(partial(recomputed, penalized, by=2), x)
    assert torch.autograd.gradgradcheck(partial(recomputed, lambda x: x.sin().exp()), x)


def test_the_reentrant_form_refuses_what_it_would_get_wrong():
    x = leaf()
    with pytest.raises(RuntimeError, match="use_reentrant=False"):
        torch.autograd.grad(checkpoint(torch.sum, x, use_reentrant=True), x)
    with pytest.raises(ValueError, match="keywords"):
        checkpoint(torch.sum, x, dim=0, use_reentrant=True)
    with pytest.warns(UserWarning, match="no input of the checkpoint requires grad"):
        checkpoint(torch.sum, x.detach(), use_reentrant=True)


@pytest.mark.parametrize(
    ("context", "options", "ends"),
    [
        (nullcontext, {}, 1),
        (nullcontext, {"early_stop": False}, 2),
        (partial(set_checkpoint_early_stop, False), {}, 2),
    ],
)
def test_it_stops_once_it_has_all(context, options, ends):
    reached = []

    def function(x):
        y = x.exp()
        reached.append(True)
        return y.sum()

    with context():
        loss = recomputed(function, leaf(), **options)
    loss.backward()
    assert len(reached) == ends


@pytest.mark.parametrize(
    ("again", "message"),
    [
        (lambda x: x[:1].sin(), r"\(\(2,\).* at first"),
        (lambda x: x + 1, "1 tensors at first, but 0"),
    ],
)
def test_a_function_that_changes_is_noticed(again, message):
    steps = iter([torch.sin, again])
    with pytest.raises(CheckpointError, match=message):
        recomputed(lambda x: next(steps)(x), leaf()).sum().backward()


def test_a_write_to_an_input_is_noticed():
    x = leaf() * 1
    loss = recomputed(torch.sin, x).sum()
    x.add_(1)
    with pytest.raises(RuntimeError, match="modified by an inplace"):
        loss.backward()


@pytest.mark.parametrize(("group", "runs"), [(nullcontext(), 3), (GraphExecGroup(), 2)])
def test_a_group_of_backward_passes_computes_it_once(group, runs):
    calls, a, b = [], leaf(), leaf()
    first, second = recomputed(lambda a, b: calls.append(1) or (a.sin(), b.exp()), a, b)
    for output in (first, second):
        with group:
            output.sum().backward()
    assert len(calls) == runs
    assert torch.equal(a.grad, a.cos())
    assert torch.equal(b.grad, b.exp())


def test_a_group_takes_each_tensor_once_and_does_not_nest():
    loss = recomputed(torch.sin, leaf()).sum()
    with GraphExecGroup():
        loss.backward(retain_graph=True)
        with pytest.raises(CheckpointError, match="needed twice"):
            loss.backward(retain_graph=True)
        with pytest.raises(RuntimeError, match="cannot be nested"), GraphExecGroup():
            pass
    loss.backward()


@both_forms
def test_the_gradient_reaches_an_input_that_is_a_subclass(reentrant):
    class Tagged(torch.Tensor):
        pass

    x, weight = torch.ones(2, requires_grad=True), torch.full((2,), 3.0, requires_grad=True)
    checkpoint(
        lambda x: x * weight, x.as_subclass(Tagged), use_reentrant=reentrant
    ).sum().backward()
    assert (x.grad.tolist(), weight.grad.tolist()) == ([3, 3], [1, 1])


@both_forms
def test_an_input_may_be_sparse(reentrant):
    edges = torch.tensor([[0.0, 2.0], [3.0, 0.0]]).to_sparse()
    x = torch.ones(2, 1, requires_grad=True)
    checkpoint(torch.sparse.mm, edges, x, use_reentrant=reentrant).sum().backward()
    assert x.grad.tolist() == [[3], [2]]
    with pytest.raises((RuntimeError, TypeError), match="sparse"):
        checkpoint(torch.sparse.mm, edges.requires_grad_(), x, use_reentrant=True)


def test_a_keyword_argument_may_be_written_to():
    def step(x, cache):
        cache.copy_(x.detach())
        return x * x

    x = torch.ones(2, requires_grad=True)
    recomputed(step, x, cache=torch.zeros(2)).sum().backward()
    assert x.grad.tolist() == [2, 2]


def test_forward_mode_passes_through():
    x = torch.full((2,), 2.0, requires_grad=True)
    with torch.autograd.forward_ad.dual_level():
        dual = torch.autograd.forward_ad.make_dual(x, torch.ones(2))
        y, tangent = torch.autograd.forward_ad.unpack_dual(recomputed(lambda x: x * x * x, dual))
        assert (y.tolist(), tangent.tolist()) == ([8, 8], [12, 12])
