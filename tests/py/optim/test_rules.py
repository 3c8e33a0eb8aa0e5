"""The optimizers that are made of ops. tests/parity holds their steps against PyTorch's."""

import pytest

import c10lite as torch
from c10lite import nn, optim
from c10lite.optim import swa_utils

OPTIONS = {
    "Adadelta": {"eps": 1e-2},
    "Adafactor": {"lr": 0.1},
    "Adagrad": {"lr": 0.5},
    "Adam": {"lr": 0.1, "amsgrad": True},
    "Adamax": {"lr": 0.2},
    "AdamW": {"lr": 0.1},
    "ASGD": {"lr": 0.1, "t0": 5},
    "Muon": {"lr": 0.1, "momentum": 0.5},
    "NAdam": {"lr": 0.2},
    "RAdam": {"lr": 0.1},
    "RMSprop": {"lr": 0.02, "momentum": 0.5, "centered": True},
    "Rprop": {},
    "SGD": {"lr": 0.1, "momentum": 0.5, "nesterov": True, "weight_decay": 0.01},
}
DIFFERENTIABLE = sorted(OPTIONS.keys() - {"Adafactor", "Muon"})
START = [[1.0, -2.0], [0.5, 1.5], [-1.0, 0.25]]


def descend(optimizer, loss_of, steps):
    def closure():
        optimizer.zero_grad()
        (loss := loss_of(*optimizer.param_groups[0]["params"])).backward()
        return loss

    return [optimizer.step(closure).item() for _ in range(steps)]


@pytest.mark.parametrize("name", OPTIONS)
def test_a_bowl_is_descended(name):
    optimizer = getattr(optim, name)([torch.tensor(START, requires_grad=True)], **OPTIONS[name])
    losses = descend(optimizer, lambda x: x.square().sum(), 50)
    assert losses[-1] < losses[0] / 20


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_differentiable_steps_are_the_same_and_have_gradients(name):
    def stepped(start, grad, differentiable=True):
        param = start.clone()
        optimizer = getattr(optim, name)([param], **OPTIONS[name], differentiable=differentiable)
        for power in (1, 3):
            param.grad = grad**power
            optimizer.step()
        return param

    start = torch.tensor([1.0, -2.0], dtype=torch.float64)
    plain = stepped(start, grad := start / 3, False)
    inputs = start.requires_grad_(), grad.requires_grad_()
    torch.testing.assert_close(stepped(*inputs), plain)
    assert torch.autograd.gradcheck(stepped, inputs)


def rosenbrock(x, y):
    return 100 * (y - x**2) ** 2 + (1 - x) ** 2


def lbfgs(dtype=torch.float64, **options):
    return optim.LBFGS(
        [torch.tensor(x, dtype=dtype, requires_grad=True) for x in (-1.2, 1)], **options
    )


@pytest.mark.parametrize(
    "options", [{"lr": 0.5}, *({"lr": x, "line_search_fn": "strong_wolfe"} for x in (0.01, 1, 50))]
)
def test_lbfgs_finds_a_minimum_and_resumes(options):
    whole, resumed = lbfgs(max_iter=10, **options), lbfgs()
    descend(whole, rosenbrock, 1)
    resumed.load_state_dict(whole.state_dict())
    for own, param in zip(resumed._params, whole._params, strict=True):
        own.detach().copy_(param)
    losses = descend(whole, rosenbrock, 25)
    assert losses[-1] < 1e-5
    assert descend(resumed, rosenbrock, 25) == losses


def test_lbfgs_keeps_float32_state_and_refuses_that_of_another_size():
    descend(half := lbfgs(torch.float16, max_iter=3), lambda x, y: x * x + y * y, 1)
    assert half.state[half._params[0]]["d"].dtype is torch.float32
    with pytest.raises(ValueError, match="vectors of 3 elements"):
        optim.LBFGS([torch.ones(2), torch.ones(1)]).load_state_dict(half.state_dict())


def test_a_line_search_that_is_interrupted_puts_the_parameters_back():
    def fails_elsewhere(x, y):
        return rosenbrock(x, y) if y == 1 else 1 / 0

    with pytest.raises(ZeroDivisionError):
        descend(optimizer := lbfgs(line_search_fn="strong_wolfe"), fails_elsewhere, 1)
    assert [param.item() for param in optimizer._params] == [-1.2, 1]


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, 3), ({"multi_avg_fn": swa_utils.get_ema_multi_avg_fn(0.5), "use_buffers": True}, 3.75)],
)
def test_a_model_is_averaged(options, expected):
    average = swa_utils.AveragedModel(model := nn.BatchNorm1d(1), **options)
    for value in (1, 2, 6):
        nn.init.constant_(model.bias, value)
        average.update_parameters(model)
    with pytest.raises(ValueError, match="not shaped as"):
        average.update_parameters(nn.BatchNorm1d(2))
    assert (average.module.bias.item(), average.n_averaged.item()) == (expected, 3)

    swa_utils.update_bn([torch.full((2, 1), value) for value in (1.0, 4.0)], average.eval())
    assert (average.module.running_mean.item(), average.module.momentum) == (2.5, 0.1)
    assert not average.training
