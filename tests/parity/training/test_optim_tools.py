"""GradScaler, averaged models and the _foreach functions, against PyTorch's."""

import io
import math

import numpy as np
import pytest
import torch

import c10lite

LIBRARIES = (c10lite, torch)
GRADIENTS = [1, 2, math.inf, 3, 1, 2, math.nan, 1e38, 1, 1, 1]


def scaled_steps(library, scaler):
    weight = library.zeros(2, requires_grad=True)
    optimizer, seen = library.optim.SGD([weight], lr=0.5), []
    for index, gradient in enumerate(GRADIENTS):
        optimizer.zero_grad()
        scaler.scale((weight * gradient).sum()).backward()
        if index % 2:
            scaler.unscale_(optimizer)
        scaler.step(optimizer)
        scaler.update(48.0 if index == 8 else None)
        seen.append((weight.tolist(), scaler.state_dict()))
    return seen


@pytest.mark.parametrize("options", [(), (10.0, 1.7, 0.3, 2), (2.0**126, 2.0, 0.5, 1)])
def test_a_scaler_skips_and_adapts_alike(options):
    ours, theirs = (scaled_steps(x, x.amp.GradScaler("cpu", *options)) for x in LIBRARIES)
    assert ours == theirs


@pytest.mark.parametrize("libraries", [LIBRARIES, LIBRARIES[::-1]])
def test_a_scaler_moves_between_the_libraries(libraries):
    source, target = libraries
    scaled_steps(source, scaler := source.amp.GradScaler("cpu", growth_interval=3))
    source.save([scaler, scaler.state_dict()], file := io.BytesIO())
    whole, state = target.load(io.BytesIO(file.getvalue()), weights_only=False)
    (loaded := target.amp.GradScaler("cpu")).load_state_dict(state)
    assert type(whole) is type(loaded)
    expected = scaled_steps(source, scaler)
    assert scaled_steps(target, whole) == scaled_steps(target, loaded) == expected


@pytest.mark.parametrize("use_buffers", [False, True])
@pytest.mark.parametrize("kind", [None, "ema_avg_fn", "swa_avg_fn", "ema_multi_avg_fn"])
def test_an_averaged_model(kind, use_buffers):
    def averaged(library):
        tools, random = library.optim.swa_utils, np.random.default_rng(0)
        model = library.nn.BatchNorm1d(3)
        function = {kind[4:]: getattr(tools, f"get_{kind}")()} if kind else {}
        average = tools.AveragedModel(model, use_buffers=use_buffers, **function)
        batches = library.tensor(random.random((4, 5, 3), np.float32))
        for batch in batches:
            model(batch)
            model.weight.detach().add_(batch[0])
            average.update_parameters(model)
        before = {name: value.tolist() for name, value in average.state_dict().items()}
        tools.update_bn([(batch, None) for batch in batches], average.eval())
        return {**before, "output": average(batches[0]).flatten().tolist()}

    ours, theirs = map(averaged, LIBRARIES)
    assert ours.keys() == theirs.keys()
    for name, value in theirs.items():
        np.testing.assert_allclose(ours[name], value, atol=1e-5, err_msg=name)


def foreach_arguments(library, name):
    """Each way to call it, after the first list."""
    others = [library.full((2, 2), 0.75), library.full((3, 3), 0.25)]
    if name in ("addcdiv", "addcmul"):
        return [(others, others, *x) for x in ((), (2,), ([2, 3],), (library.tensor([2.0, 3.0]),))]
    if name == "lerp":
        return [(others, weight) for weight in (0.25, [0.25, 0.5], others)]
    if name in ["add", "sub", "mul", "div", "pow", "maximum", "minimum", "clamp_min", "clamp_max"]:
        return [(0.5,), ([0.25, 2],), (others,)]
    if name in ("norm", "powsum"):
        return [(), (1,), (3, library.float64)]
    return [(others,)] if name in ("copy", "mm") else [()]


@pytest.mark.parametrize("name", [name for name in dir(torch) if name.startswith("_foreach_")])
def test_a_foreach_function(name):
    def results(library):
        for arguments in foreach_arguments(library, name.removeprefix("_foreach_").rstrip("_")):
            tensors = [library.linspace(0.1, 0.9, size**2).view(size, size) for size in (2, 3)]
            result = getattr(library, name)(tensors, *arguments)
            yield from (tensor.numpy() for tensor in (*result, *tensors))

    for ours, theirs in zip(*map(results, LIBRARIES), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-7, strict=True)
