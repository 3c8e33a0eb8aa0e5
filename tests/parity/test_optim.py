"""Optimizers, their schedules and their checkpoints, against PyTorch itself."""

import inspect
import io

import numpy as np
import pytest
import torch

import c10lite

CASES = [
    ("SGD", {}),
    ("SGD", {"momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1}),
    ("SGD", {"momentum": 0.5, "nesterov": True, "maximize": True, "weight_decay": 0.1}),
    ("Adam", {}),
    ("Adam", {"betas": (0.3, 0.5), "eps": 0.1, "weight_decay": 0.2, "amsgrad": True}),
    ("AdamW", {"betas": (0.9, 0.95)}),
    ("AdamW", {"weight_decay": 0.5, "amsgrad": True, "maximize": True}),
]
SCHEDULES = [
    ("StepLR", {"step_size": 3, "gamma": 0.7}),
    ("CosineAnnealingLR", {"T_max": 4, "eta_min": 1e-3}),
    ("LambdaLR", {"lr_lambda": lambda epoch: 0.9**epoch}),
]
OPTIMIZERS = [x for x in torch.optim.__all__ if x[0].isupper() and x != "SparseAdam"]
OPTIMIZERS.remove("Optimizer")
SHAPES = [(67, 65), (5,), ()]

# A few units in the last place, since PyTorch's own rounding depends on its instruction set.
TOLERANCES = {"float32": 5e-7, "float64": 2e-15, "complex64": 5e-7}


def noise(library, shape, dtype, seed):
    parts = np.random.default_rng(seed).standard_normal((2, *shape))
    values = parts[0] + 1j * parts[1] if dtype.startswith("complex") else parts[0]
    return library.from_numpy(np.array(values, dtype))


class Run:
    def __init__(self, library, case, schedule=SCHEDULES[0], dtype="float32"):
        self.library, self.dtype = library, dtype
        self.params = [noise(library, shape, dtype, 0).requires_grad_() for shape in SHAPES]
        named = [(f"p{i}", param) for i, param in enumerate(self.params)]
        groups = [{"params": named[:1]}, {"params": named[1:], "lr": 0.03}]
        self.optimizer = getattr(library.optim, case[0])(groups, lr=0.01, **case[1])
        self.make_schedule(schedule)

    def make_schedule(self, schedule, **more):
        kind = getattr(self.library.optim.lr_scheduler, schedule[0])
        self.schedule = kind(self.optimizer, **schedule[1], **more)

    def train(self, steps):
        for _ in range(steps):
            for param in self.params:
                seed = 1 + self.schedule.last_epoch
                param.grad = noise(self.library, param.shape, self.dtype, seed)
            self.optimizer.step()
            self.schedule.step()
        return self

    def saved(self):
        return converted([self.params, self.optimizer.state_dict()], np.array)


def converted(value, make):
    if isinstance(value, dict):
        return {key: converted(item, make) for key, item in value.items()}
    if isinstance(value, list):
        return [converted(item, make) for item in value]
    return make(value.detach().numpy()) if hasattr(value, "numpy") else value


def assert_alike(ours, theirs, tolerance):
    assert type(ours) is type(theirs)
    if isinstance(ours, np.ndarray):
        scale = max(1, np.abs(theirs).max())
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance * scale, strict=True)
    elif isinstance(ours, (dict, list)):
        assert len(ours) == len(theirs)
        for key in ours if isinstance(ours, dict) else range(len(ours)):
            assert_alike(ours[key], theirs[key], tolerance)
    else:
        assert ours == theirs


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("case", CASES)
def test_ten_steps_give_the_same_parameters_and_state(case, dtype):
    ours, theirs = (Run(library, case, dtype=dtype).train(10) for library in (c10lite, torch))
    assert_alike(ours.saved(), theirs.saved(), TOLERANCES[dtype])
    assert repr(ours.optimizer) == repr(theirs.optimizer)


@pytest.mark.parametrize("libraries", [(c10lite, torch), (torch, c10lite)])
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("case", [CASES[1], CASES[4], CASES[5]])
def test_a_checkpoint_moves_between_the_libraries(case, schedule, libraries):
    source = Run(libraries[0], case, schedule).train(4)
    target = Run(libraries[1], (case[0], {}), schedule)
    params, state = converted([source.params, source.optimizer.state_dict()], target.library.tensor)
    for param, saved in zip(target.params, params, strict=True):
        param.detach().copy_(saved)
    target.optimizer.load_state_dict(state)
    target.schedule.load_state_dict(source.schedule.state_dict())
    assert_alike(target.train(5).saved(), source.train(5).saved(), TOLERANCES["float32"])


@pytest.mark.parametrize("last_epoch", [-1, 1, 2, 4])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_a_schedule_gives_the_very_same_rates(schedule, last_epoch):
    rates = []
    for library in (c10lite, torch):
        run = Run(library, CASES[0]).train(4)
        run.make_schedule(schedule, last_epoch=last_epoch)
        rates.append([run.train(1).schedule.get_last_lr() for _ in range(14)])
    assert rates[0] == rates[1]


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_arguments_are_the_same(name):
    def arguments(optim):
        kind = getattr(optim, name)
        return [(p.name, p.kind, p.default) for p in inspect.signature(kind).parameters.values()]

    assert arguments(c10lite.optim) == arguments(torch.optim)


@pytest.mark.parametrize("libraries", [(c10lite, torch), (torch, c10lite)])
@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if name != "LBFGS"])
def test_a_whole_optimizer_moves_between_the_libraries(name, libraries):
    def train(library, optimizer):
        (weight,) = optimizer.param_groups[0]["params"]
        for seed in range(3):
            weight.grad = noise(library, (4, 3), "float32", seed)
            optimizer.step()
        return converted([weight, optimizer.state_dict()], np.array)

    source, target = libraries
    optimizer = getattr(source.optim, name)([noise(source, (4, 3), "float32", 9).requires_grad_()])
    train(source, optimizer)
    source.save(optimizer, saved := io.BytesIO())
    loaded = target.load(io.BytesIO(saved.getvalue()), weights_only=False)
    assert type(loaded) is getattr(target.optim, name)
    assert_alike(train(target, loaded), train(source, optimizer), TOLERANCES["float32"])


@pytest.mark.parametrize("search", [None, "strong_wolfe"])
@pytest.mark.parametrize("lr", [1e-3, 1, 30])
@pytest.mark.parametrize("max_eval", [2, 4, 25])
def test_lbfgs_visits_the_same_points(search, lr, max_eval):
    def visits(library):
        point = library.tensor([-1.2, 1, 0.3], dtype=library.float64, requires_grad=True)
        options = {"max_iter": 5, "max_eval": max_eval, "history_size": 3, "line_search_fn": search}
        optimizer, seen = library.optim.LBFGS([point], lr, **options), []

        def rosenbrock():
            seen.append(point.tolist())
            optimizer.zero_grad()
            loss = (100 * (point[1:] - point[:-1] ** 2) ** 2 + (1 - point[:-1]) ** 2).sum()
            loss.backward()
            return loss.detach()

        for _ in range(3):
            optimizer.step(rosenbrock)
        return np.array([*seen, point.tolist()])

    np.testing.assert_allclose(visits(c10lite), visits(torch), rtol=1e-7, strict=True)


@pytest.mark.parametrize("name", ["Adam", "AdamW"])
def test_float16_state_from_pytorch_trains_on_in_float32(name):
    runs = []
    for library in (torch, c10lite):
        weight = library.zeros(2, dtype=library.float16, requires_grad=True)
        weight.grad = library.tensor([0.5, -2], dtype=library.float16)
        runs.append((weight, getattr(library.optim, name)([weight])))
    (their_weight, theirs), (weight, ours) = runs
    theirs.step()
    torch.save(theirs.state_dict(), saved := io.BytesIO())
    ours.load_state_dict(c10lite.load(io.BytesIO(saved.getvalue())))
    weight.detach().copy_(c10lite.tensor(their_weight.tolist()))
    theirs.step()
    ours.step()
    assert ours.state[weight]["exp_avg_sq"].dtype is c10lite.float32
    assert weight.tolist() == pytest.approx(their_weight.tolist(), rel=2e-3)
