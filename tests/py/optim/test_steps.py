"""The arithmetic of SGD, Adam and AdamW, against NumPy in float64."""

import numpy as np
import pytest

import c10lite as torch
import c10lite.optim as optim
from support import assert_matches, random_array

STEPS = 4


def sgd(param, grads, lr, momentum=0, dampening=0, weight_decay=0, nesterov=False, maximize=False):
    velocity = None
    for grad in grads:
        grad = (-grad if maximize else grad) + weight_decay * param
        if momentum:
            velocity = grad if velocity is None else momentum * velocity + (1 - dampening) * grad
            grad = grad + momentum * velocity if nesterov else velocity
        param = param - lr * grad
    return param


def adam(
    param,
    grads,
    lr,
    betas=(0.9, 0.999),
    eps=1e-8,
    weight_decay=0,
    amsgrad=False,
    maximize=False,
    decoupled_weight_decay=False,
):
    mean = square = peak = 0
    for step, grad in enumerate(grads, 1):
        grad = -grad if maximize else grad
        if decoupled_weight_decay:
            param = param * (1 - lr * weight_decay)
        else:
            grad = grad + weight_decay * param
        mean = betas[0] * mean + (1 - betas[0]) * grad
        square = betas[1] * square + (1 - betas[1]) * grad**2
        peak = np.maximum(peak, square) if amsgrad else square
        scale = np.sqrt(peak / (1 - betas[1] ** step)) + eps
        param = param - lr * mean / (1 - betas[0] ** step) / scale
    return param


def adamw(param, grads, weight_decay=0.01, **options):
    return adam(param, grads, weight_decay=weight_decay, decoupled_weight_decay=True, **options)


REFERENCES = {optim.SGD: sgd, optim.Adam: adam, optim.AdamW: adamw}
CASES = [
    (optim.SGD, {}),
    (optim.SGD, {"momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1}),
    (optim.SGD, {"momentum": 0.5, "nesterov": True, "maximize": True}),
    (optim.Adam, {}),
    (optim.Adam, {"betas": (0.3, 0.5), "eps": 0.1, "weight_decay": 0.2, "amsgrad": True}),
    (optim.Adam, {"betas": (0.0, 0.0), "weight_decay": 0.2, "decoupled_weight_decay": True}),
    (optim.AdamW, {}),
    (optim.AdamW, {"betas": (0.8, 0.6), "weight_decay": 0.5, "amsgrad": True, "maximize": True}),
]
TOLERANCES = {torch.float64: 1e-14, torch.float32: 1e-6, torch.float16: 2e-3, torch.bfloat16: 2e-2}


def noise(shape, dtype, seed):
    return torch.from_numpy(random_array(shape, np.float64, seed)).to(dtype)


def train(kind, options, param, grads):
    optimizer = kind([param.requires_grad_()], lr=0.1, **options)
    for grad in grads:
        param.grad = grad
        optimizer.step()
    return param.detach()


@pytest.mark.parametrize("dtype", TOLERANCES, ids=str)
@pytest.mark.parametrize(("kind", "options"), CASES)
def test_steps_follow_the_formula(kind, options, dtype):
    param, *grads = [noise((131, 267), dtype, seed) for seed in range(1 + STEPS)]
    for grad in grads:
        grad += grad.sign() / 2  # Adam is ill-conditioned where weight decay cancels a gradient
    start, *wide_grads = [x.double().numpy().copy() for x in (param, *grads)]
    expected = REFERENCES[kind](start, wide_grads, lr=0.1, **options)
    tolerance = TOLERANCES[dtype]
    assert_matches(train(kind, options, param, grads).double(), expected, tolerance, tolerance)


@pytest.mark.parametrize(
    "layout",
    [
        lambda x: x.permute(2, 0, 1),
        lambda x: x[1:, ::2, 3:],
        lambda x: x[:, 1, 2],
        lambda x: x[1, 2, 3],
        lambda x: x[:0],
    ],
)
@pytest.mark.parametrize(("kind", "options"), [CASES[1], CASES[4]])
def test_a_layout_changes_no_bit_and_no_neighbour(kind, options, layout):
    memory = noise((7, 9, 35), torch.float32, 0)
    expected = memory.clone()
    grads = [noise(layout(memory).shape, torch.float32, seed) for seed in range(1, STEPS)]
    packed = layout(memory).clone(memory_format=torch.contiguous_format)
    layout(expected).copy_(train(kind, options, packed, grads))
    train(kind, options, layout(memory).detach(), grads)
    assert torch.equal(memory, expected)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64], ids=str)
@pytest.mark.parametrize(("kind", "options"), [CASES[1], CASES[4]])
def test_a_complex_number_is_two_real_ones(kind, options, dtype):
    param, *grads = [noise((33, 45, 2), dtype, seed) for seed in range(STEPS)]
    joined = [torch.view_as_complex(x.clone())[:, ::2].detach() for x in (param, *grads)]
    actual = torch.view_as_real(train(kind, options, joined[0], joined[1:]))
    assert torch.equal(actual, train(kind, options, param, grads)[:, ::2])


def test_a_meta_parameter_is_stepped():
    param = torch.empty(3, device="meta", requires_grad=True)
    param.grad = torch.empty(3, device="meta")
    optimizer = optim.Adam([param])
    optimizer.step()
    assert optimizer.state[param]["step"].item() == 1
    assert optimizer.state[param]["exp_avg"].is_meta


def test_backward_notices_a_step_since_forward():
    param = torch.ones(3, requires_grad=True)
    param.grad = torch.ones(3)
    loss = (param * param).sum()
    optim.SGD([param]).step()
    with pytest.raises(RuntimeError, match="modified"):
        loss.backward()


def test_the_ops_are_reached_by_name_and_return_the_parameter():
    param, mean, square = torch.ones(2), torch.zeros(2), torch.zeros(2)
    assert torch.ops.aten.sgd_step_(param, torch.ones(2), 0.5) is param
    assert torch.ops.aten.adam_step_(param, mean, square, torch.ones(2), 1, 0.25, eps=0.0) is param
    assert param.tolist() == pytest.approx([0.25, 0.25])


def test_the_ops_refuse_what_cannot_be_written():
    frozen = np.zeros(2, np.float32)
    frozen.flags.writeable = False
    with torch.inference_mode():
        inferred = torch.zeros(2)
    param, mean = torch.ones(2), torch.zeros(2)
    param.grad = torch.ones(2)
    for square, text in [
        (torch.from_numpy(frozen), "read-only"),
        (inferred, "inference tensor"),
        (torch.zeros(2, device="meta"), "device"),
    ]:
        optimizer = optim.Adam([param])
        optimizer.state[param].update(step=torch.tensor(3.0), exp_avg=mean, exp_avg_sq=square)
        with pytest.raises(RuntimeError, match=text):
            optimizer.step()
        assert (param.tolist(), mean.tolist()) == ([1, 1], [0, 0])
        assert optimizer.state[param]["step"].item() == 3


def test_a_gradient_from_another_device_is_refused():
    with pytest.raises(RuntimeError, match="grad is on cpu, but param is on meta"):
        torch.ops.aten.sgd_step_(torch.empty((), device="meta"), torch.tensor(1.0), 0.1)
