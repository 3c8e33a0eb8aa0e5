"""Recurrent layers beside PyTorch's, which op_db does not have."""

import pytest
import torch

from compare import Call, tensors_in
from derivatives import MODES, Problem

GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}


def random(dtype, *shape):
    return ((torch.rand(shape, dtype=dtype) - 0.5) / shape[-1] ** 0.5 * 3).requires_grad_()


def arguments(kind, dtype, layout, biases, directions, width=5, batch=3, projected=0):
    """For two layers."""
    torch.manual_seed(0)
    hidden, gates, params = projected or width, GATES[kind] * width, []
    for features in [7] * directions + [hidden * directions] * directions:
        params += [random(dtype, gates, features), random(dtype, gates, hidden)]
        params += [random(dtype, gates) for _ in range(2 * biases)]
        params += [random(dtype, hidden, width)] if projected else []
    states = [random(dtype, 2 * directions, batch, size) for size in (hidden, width)]
    rest = (states if kind == "lstm" else states[0], params, biases, 2, 0.0, False, directions == 2)
    if layout == "packed":
        sizes = torch.tensor([batch] * 5 + [2] * 4 + [1])
        return random(dtype, int(sizes.sum()), 7), sizes, *rest
    shape = (batch, 6, 7) if layout == "batch first" else (6, batch, 7)
    return random(dtype, *shape), *rest, layout == "batch first"


def compare(name, args, tolerance, modes=MODES):
    def form(library, *given):
        return getattr(library, name)(*given)

    problem = Problem(form, args, {}, False)
    tolerances = {args[0].dtype: {"rtol": tolerance, "atol": tolerance}}
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):  # which has no forward mode
        for mode in modes:
            call = problem.call(mode)
            call.tolerances = tolerances
            assert not call.torch_raised
            call.check()
    values = [x.detach() if isinstance(x, torch.Tensor) else x for x in problem.values]
    Call(
        lambda library, *x: problem.function(library, x)[0](*(x[i] for i in problem.varying)),
        values,
        {},
        None,
        tolerances,
    ).check()


@pytest.mark.parametrize("kind", GATES)
@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 2e-5), (torch.float64, 1e-10)])
def test_every_form(kind, dtype, tolerance):
    for options in (("dense", False, 1), ("batch first", True, 2), ("packed", True, 2)):
        compare(kind, arguments(kind, dtype, *options), tolerance)


@pytest.mark.parametrize("kind", GATES)
def test_odd_sizes_above_the_grain(kind):
    compare(
        kind, arguments(kind, torch.float32, "dense", True, 1, width=263, batch=75), 5e-4, ["grad"]
    )


def test_projections():
    for layout in ("dense", "packed"):
        compare("lstm", arguments("lstm", torch.float64, layout, True, 2, projected=3), 1e-10)


@pytest.mark.parametrize("kind", GATES)
def test_cells(kind):
    x, states, params, *_ = arguments(kind, torch.float64, "dense", True, 1)
    state = [s[0].detach().requires_grad_() for s in tensors_in(states)]
    args = (x[0].detach().requires_grad_(), state if kind == "lstm" else state[0], *params[:4])
    compare(f"{kind}_cell", args, 1e-10)
