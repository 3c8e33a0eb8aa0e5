"""Takes a program from PyTorch to c10lite, and compares what the two compute."""

import io

import torch
from torch.utils._pytree import tree_leaves

import c10lite
from convert import Converter, to_torch

TOLERANCE = 1e-4  # of a tensor's largest finite value


def our_module(program):
    file = io.BytesIO()
    torch.export.save(program, file)
    file.seek(0)
    return c10lite.export.load(file).module()


def our_copies(tensors):
    return Converter()([tensor.detach() for tensor in tensors])


def largest(tensor):
    sizes = tensor.detach().abs().nan_to_num(0, 0, 0)
    return sizes.max().item() if sizes.numel() else 0


def assert_close(ours, theirs, name, least_scale=0.0):
    is_exact = not (theirs.is_floating_point() or theirs.is_complex())
    limit = 0 if is_exact else TOLERANCE * max(largest(theirs), least_scale)
    torch.testing.assert_close(
        to_torch(ours.detach()), theirs, rtol=0, atol=limit, msg=lambda text: f"{name}: {text}"
    )


def assert_same_outputs(ours, theirs):
    """Returns both as flat lists."""
    ours, theirs = tree_leaves(ours), tree_leaves(theirs)
    for position, (mine, expected) in enumerate(zip(ours, theirs, strict=True)):
        assert_close(mine, expected, f"output {position}")
    return ours, theirs


def assert_same_gradients(ours, theirs, our_leaves, their_leaves):
    """Of flat lists of outputs, for the leaves of two dicts. Returns how many had one."""
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if b.requires_grad]
    ours, theirs = [a for a, _ in pairs], [b for _, b in pairs]
    seeds = [torch.randn_like(output) for output in theirs]
    expected = torch.autograd.grad(theirs, list(their_leaves.values()), seeds, allow_unused=True)
    expected = {name: x for name, x in zip(their_leaves, expected, strict=True) if x is not None}
    c10lite.autograd.backward(ours, our_copies(seeds))

    # One that is zero but for rounding, as that of a bias before a norm, has no scale of its own.
    least_scale = max(map(largest, expected.values())) / 100
    for name, gradient in expected.items():
        mine = our_leaves[name].grad
        if mine is not None or gradient.any():
            assert_close(mine, gradient, f"the gradient of {name}", least_scale)
    return len(expected)
