"""The state of half-precision parameters."""

import copy
import pickle

import pytest

import c10lite as torch
from c10lite import optim

KINDS = {
    "SGD": lambda params: optim.SGD(params, lr=1e-3, momentum=0.9),
    "Adam": lambda params: optim.Adam(params, lr=1e-3, amsgrad=True),
    "AdamW": lambda params: optim.AdamW(params, lr=1e-3),
    **{name: getattr(optim, name) for name in ("Adadelta", "Adamax", "NAdam", "RAdam")},
    "Rprop": lambda params: optim.Rprop(params, lr=1e-3),
    "Adagrad": lambda params: optim.Adagrad(params, lr=1e-3),
    "RMSprop": lambda params: optim.RMSprop(params, lr=1e-4, momentum=0.5, centered=True),
}


def train(make, dtype, *gradients):
    weight = torch.zeros(3, dtype=dtype, requires_grad=True)
    return go_on(make([weight]), *gradients)


def go_on(optimizer, *gradients):
    for gradient in gradients:
        weight_of(optimizer).grad = torch.full_like(weight_of(optimizer), gradient)
        optimizer.step()
    return optimizer


def weight_of(optimizer):
    return optimizer.param_groups[0]["params"][0]


def moments_of(optimizer):
    state = optimizer.state[weight_of(optimizer)]
    return {name: (x.dtype, x.tolist()) for name, x in state.items() if x.dim() > 0}


def test_adam_keeps_a_square_that_float16_would_lose():
    weight = weight_of(train(optim.Adam, torch.float16, 1e-3, 0))
    assert weight.tolist() == pytest.approx([-0.00167] * 3, rel=1e-3)


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("gradient", [2**-20, 2**15])
def test_the_moments_of_float16_are_those_of_float32(make, gradient):
    half, single = (train(make, dtype, *[gradient] * 3) for dtype in (torch.half, torch.float))
    assert moments_of(half) == moments_of(single)


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_float32_state_comes_back_as_saved(make, dtype):
    source, target = train(make, torch.float32, 0.123456), train(make, dtype)
    target.load_state_dict(source.state_dict())
    assert moments_of(target) == moments_of(source)
    assert moments_of(go_on(target, 0.5)) == moments_of(go_on(source, 0.5))


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_float16_state_is_widened_as_it_is_loaded(make):
    source = train(make, torch.float16, 0.5)
    state = source.state[weight_of(source)]
    state.update({name: state[name].half() for name in moments_of(source)})
    expected = {name: (torch.float32, values) for name, (_, values) in moments_of(source).items()}
    loaded = train(make, torch.float16)
    loaded.load_state_dict(source.state_dict())
    for target in (loaded, pickle.loads(pickle.dumps(source)), copy.deepcopy(source)):
        assert moments_of(target) == expected
        before = weight_of(target)[0].item()
        assert before - 0.01 < weight_of(go_on(target, 0.5))[0].item() < before


@pytest.mark.parametrize("kind", ["Adam", "AdamW", "NAdam", "RAdam", "RMSprop"])
@pytest.mark.parametrize("dtype", [torch.float16, torch.float32], ids=str)
@pytest.mark.parametrize("steps", [1, 10])
def test_a_square_that_float16_had_lost_is_restored(kind, dtype, steps):
    gradient = 2**-11 if kind == "RMSprop" else 1e-3  # its mean square grows sooner
    source, target = train(KINDS[kind], dtype, *[gradient] * steps), train(KINDS[kind], dtype)
    saved = source.state_dict()
    saved["state"][0].update({name: saved["state"][0][name].half() for name in moments_of(source)})
    assert not saved["state"][0]["square_avg" if kind == "RMSprop" else "exp_avg_sq"].any()
    target.load_state_dict(saved)
    weight_of(source).detach().zero_()
    expected = weight_of(go_on(source, 0)).tolist()
    assert weight_of(go_on(target, 0)).tolist() == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_bfloat16_keeps_its_own_dtype(make):
    source, target = train(make, torch.bfloat16, 0.5), train(make, torch.bfloat16)
    target.load_state_dict(source.state_dict())
    assert moments_of(target) == moments_of(source)
    assert {dtype for dtype, _ in moments_of(target).values()} == {torch.bfloat16}


@pytest.mark.parametrize("saved", [torch.float16, torch.float32], ids=str)
def test_any_optimizer_gets_its_state_back_unrounded(saved):
    weight = torch.zeros(1, dtype=torch.float16)
    optimizer = optim.Optimizer([weight], {})
    optimizer.state[weight]["master"] = master = torch.tensor([0.123456], dtype=saved)
    optimizer.load_state_dict(optimizer.state_dict())
    assert moments_of(optimizer) == {"master": (saved, master.tolist())}
