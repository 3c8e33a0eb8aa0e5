"""Hooks on saved tensors."""

import gc
import weakref

import pytest

import c10lite as torch
from c10lite.autograd.graph import save_on_cpu, saved_tensors_hooks


def as_lists():
    return saved_tensors_hooks(torch.Tensor.tolist, torch.tensor)


class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x, None)
        return x**3

    @staticmethod
    def backward(ctx, grad):
        return 3 * ctx.saved_tensors[0] ** 2 * grad


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x * x,
        torch.exp,
        lambda x: x.clone().exp_(),
        lambda x: x.clone().sin_(),
        lambda x: x.clone()[1:].mul_(x[:1]),
        Cube.apply,
    ],
    ids=["inputs", "result", "written result", "written input", "view", "custom"],
)
def test_first_and_second_derivatives_come_from_what_was_packed(function):
    def derivatives():
        x = torch.tensor([0.5, 2.0], requires_grad=True)
        (first,) = torch.autograd.grad(function(x).sum(), x, create_graph=True)
        return first.tolist(), torch.autograd.grad(first.sum(), x)[0].tolist()

    expected = derivatives()
    with as_lists():
        assert derivatives() == expected
    with saved_tensors_hooks(lambda x: x, torch.zeros_like):
        assert derivatives() != expected


def test_only_the_innermost_hooks_run_and_only_for_what_is_saved():
    x, seen = torch.ones(2, requires_grad=True), []

    def noting(name):
        def pack(tensor):
            seen.append((name, tensor.requires_grad, torch.is_grad_enabled()))
            return tensor

        return saved_tensors_hooks(pack, lambda tensor: tensor)

    with noting("outer"):
        with noting("inner"):
            x.sin()
            x + x
            with torch.no_grad():
                x.sin()
        x * x.detach()
    x.sin()
    assert seen == [("inner", True, False), ("outer", False, False)]


def test_the_tensor_is_let_go_and_what_was_packed_goes_with_the_graph():
    class Box:
        pass

    boxes = weakref.WeakSet()

    def pack(tensor):
        boxes.add(box := Box())
        box.values = tensor.tolist()
        return box

    x = torch.ones(1 << 15, requires_grad=True)
    gc.collect()  # or what earlier tests left might go into the cache midway
    torch.cpu.empty_cache()
    with saved_tensors_hooks(pack, lambda box: torch.tensor(box.values)):
        loss = x.exp().sum()
    assert (len(boxes), torch.cpu.memory_cached()) == (1, x.nbytes)
    loss.backward()
    gc.collect()
    assert len(boxes) == 0


def test_a_snapshot_carries_the_hooks():
    x = torch.ones(1, requires_grad=True)
    with saved_tensors_hooks(lambda x: x, lambda x: 5 * x):
        square = torch.propagate_state(torch.square)
    assert torch.autograd.grad(square(x), x)[0].item() == 10


@pytest.mark.parametrize(
    ("unpack", "error", "message"),
    [
        (lambda x: None, TypeError, "gave no tensor"),
        (lambda x: 1, TypeError, "must be a Tensor"),
        (lambda x: x[:1], RuntimeError, r"is float32 \[1\], but must be float32 \[2\]"),
        (lambda x: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_unpack_hook(unpack, error, message):
    with saved_tensors_hooks(lambda x: x, unpack):
        loss = torch.ones(2, requires_grad=True).sin().sum()
    with pytest.raises(error, match=message):
        loss.backward()


def test_a_write_whose_result_cannot_be_packed_still_has_its_history():
    x = torch.zeros(1, requires_grad=True)
    y = x * 3
    with pytest.raises(ZeroDivisionError), saved_tensors_hooks(lambda x: 1 / 0, print):
        y.sigmoid_()
    assert (y.item(), torch.autograd.grad(y, x)[0].item()) == (0.5, 0.75)


@pytest.mark.parametrize("pin_memory", [False, True])
def test_save_on_cpu_frees_the_device(pin_memory):
    x = torch.zeros(1024, device="sim", requires_grad=True)
    before = torch.sim.memory_allocated()
    with save_on_cpu(pin_memory, "sim"):
        loss = x.exp().sum()
    assert torch.sim.memory_allocated() - before < x.nbytes
    assert torch.autograd.grad(loss, x)[0].tolist() == [1] * 1024
